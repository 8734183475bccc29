using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Security.Cryptography;
using System.Text;
using System.Text.RegularExpressions;

namespace Bobbin.Client.Upload
{
    /// <summary>
    /// A table for each local folder, with a line for each file: hash, x or -, and stamp. A table that cannot be read
    /// or written, or that another process has open, costs only the hashing.
    /// </summary>
    internal sealed class HashCache
    {
        private static readonly Regex Line = new Regex(@"^[0-9a-f]{64} [x-] (?<stamp>\S+ (?<name>\S+))$");
        private static readonly TimeSpan KeptFor = TimeSpan.FromDays(90);

        private readonly string folder;

        /// <summary>With null, it remembers nothing.</summary>
        public HashCache(string folder)
        {
            this.folder = folder;
        }

        /// <summary>Gives the files that it knows their hashes.</summary>
        public void Recall(IEnumerable<LocalFile> files) => ForEachTable(files, FileAccess.Read, Recall);

        public void Remember(IEnumerable<LocalFile> files)
        {
            ForEachTable(files, FileAccess.ReadWrite, (table, group) => Replace(table, group, group.Select(LineOf)));
            Tolerate(DeleteOldTables);
        }

        public void Forget(LocalFile file)
        {
            ForEachTable(
                new[] { file }, FileAccess.ReadWrite, (table, group) => Replace(table, group, Array.Empty<string>()));
        }

        private static string LineOf(LocalFile file) => $"{file.Sha256} {(file.IsExecutable ? 'x' : '-')} {file.Stamp}";

        private static void Recall(Stream table, IEnumerable<LocalFile> files)
        {
            var lines = Read(table).ToLookup(line => line.Groups["stamp"].Value, line => line.Value);
            foreach (LocalFile file in files)
            {
                string known = lines[file.Stamp].FirstOrDefault();
                file.Sha256 = known?.Substring(0, 64);
                file.IsExecutable = known?[65] == 'x';
            }
        }

        private static List<Match> Read(Stream table)
        {
            using (var reader = new StreamReader(table, Encoding.UTF8, false, 4096, true))
            {
                return reader.ReadToEnd()
                    .Split('\n')
                    .Select(line => Line.Match(line))
                    .Where(line => line.Success)
                    .ToList();
            }
        }

        /// <summary>Also drops the lines of files that are gone.</summary>
        private static void Replace(Stream table, IGrouping<string, LocalFile> files, IEnumerable<string> lines)
        {
            var others = new HashSet<string>(Directory.EnumerateFiles(files.Key)
                                                 .Select(Path.GetFileName)
                                                 .Except(files.Select(file => file.Info.Name))
                                                 .Select(Uri.EscapeDataString));
            IEnumerable<string> kept =
                Read(table).Where(line => others.Contains(line.Groups["name"].Value)).Select(line => line.Value);
            byte[] content = Encoding.UTF8.GetBytes(string.Join("\n", kept.Concat(lines)));
            table.SetLength(0);
            table.Position = 0;
            table.Write(content, 0, content.Length);
        }

        private void ForEachTable(
            IEnumerable<LocalFile> files, FileAccess access, Action<Stream, IGrouping<string, LocalFile>> use)
        {
            FileMode mode = access == FileAccess.Read ? FileMode.Open : FileMode.OpenOrCreate;
            FileShare share = access == FileAccess.Read ? FileShare.Read : FileShare.None;
            foreach (var group in files.Where(file => file.Stamp != null).GroupBy(file => file.Info.DirectoryName))
            {
                Tolerate(() =>
                    {
                        Directory.CreateDirectory(folder);
                        using (var table = new FileStream(TableOf(group.Key), mode, access, share))
                        {
                            use(table, group);
                        }
                    });
            }
        }

        private void DeleteOldTables()
        {
            DateTime oldest = DateTime.UtcNow - KeptFor;
            foreach (FileInfo table in new DirectoryInfo(folder).EnumerateFiles("*.hashes"))
            {
                if (table.LastWriteTimeUtc < oldest)
                {
                    table.Delete();
                }
            }
        }

        private string TableOf(string local)
        {
            using (var digest = SHA256.Create())
            {
                return Path.Combine(
                    folder, LocalFile.Hex(digest.ComputeHash(Encoding.UTF8.GetBytes(local))) + ".hashes");
            }
        }

        private void Tolerate(Action use)
        {
            try
            {
                if (folder != null)
                {
                    use();
                }
            }
            catch (Exception e) when (e is IOException || e is UnauthorizedAccessException)
            {
                System.Diagnostics.Debug.WriteLine("Bobbin's hash cache was passed over: " + e.Message);
            }
        }
    }
}
