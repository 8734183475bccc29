using System.Collections.Generic;
using System.IO;
using System.Linq;
using Bobbin.Client.Http;

namespace Bobbin.Client.Upload
{
    /// <summary>What is at a local path: one file, or a folder's files. Links are followed.</summary>
    internal sealed class Source
    {
        private const int MostFiles = 20000;
        private const int MostLevels = 32;

        private readonly string path;
        private readonly List<LocalFile> files = new List<LocalFile>();

        public Source(string path)
        {
            this.path = path;
            IsFolder = Directory.Exists(path);
            Add(path, 0);
        }

        public bool IsFolder { get; }
        public IReadOnlyList<LocalFile> Files => files;

        /// <summary>The gateway's name for a folder, once it has all the files.</summary>
        public string FileSet { get; set; }

        public JsonObject ToFileSet() => new JsonObject { ["files"] = files.Select(Entry).ToArray() };

        public JsonObject Describe(Resource resource) => resource.ToJson(
            IsFolder ? FileSet : files[0].Sha256, IsFolder);

        private JsonObject Entry(LocalFile file)
        {
            string name = file.Info.FullName.Substring(path.Length + 1).Replace(Path.DirectorySeparatorChar, '/');
            return new JsonObject { ["name"] = name, ["sha256"] = file.Sha256, ["executable"] = file.IsExecutable };
        }

        private void Add(string entry, int level)
        {
            if (Directory.Exists(entry))
            {
                Require.That(
                    level < MostLevels, $"{path} is over {MostLevels} folders deep. Does a link in it make a loop?");
                foreach (string child in Directory.EnumerateFileSystemEntries(entry))
                {
                    Add(child, level + 1);
                }
            }
            else if (File.Exists(entry))
            {
                Require.That(files.Count < MostFiles, $"{path} has more than {MostFiles} files. Send it as an archive");
                files.Add(new LocalFile(entry));
            }
            else
            {
                throw new FileNotFoundException($"There is no file or folder {entry}", entry);
            }
        }
    }
}
