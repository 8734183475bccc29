using System;
using System.Collections.Generic;
using System.IO;
using System.Text;
using System.Threading.Tasks;

namespace Bobbin.Client.Tests
{
    internal abstract class Test : IDisposable
    {
        protected static readonly Uri Address = new Uri(Environment.GetEnvironmentVariable("BOBBIN_URL"));
        protected static readonly string Token = Environment.GetEnvironmentVariable("BOBBIN_TOKEN");

        private BobbinClient client;

        /// <summary>This test's own.</summary>
        public string Folder { get; set; }

        /// <summary>To be changed before the first use of the client.</summary>
        protected BobbinClientOptions Options { get; } = new BobbinClientOptions { HashCacheFolder = "hashes" };

        protected JobsClient Jobs => Client.Jobs;
        protected WorkflowsClient Workflows => Client.Workflows;
        protected IncrementalRunsClient Runs => Client.IncrementalRuns;

        private BobbinClient Client => client ?? (client = BobbinClient.FromEnvironment(Options));

        public void Dispose() => client?.Dispose();

        protected static CommandJob Shell(string script, string name = null, params string[] dependsOn)
        {
            var job = new CommandJob("sh", "-c", script) { Name = name };
            Array.ForEach(dependsOn, job.DependsOn.Add);
            return job;
        }

        protected static void Equal<T>(T expected, T actual)
        {
            if (!EqualityComparer<T>.Default.Equals(expected, actual))
            {
                throw new InvalidOperationException($"Expected <{expected}>, but got <{actual}>");
            }
        }

        protected static void Listed<T>(string expected, IEnumerable<T> actual) => Equal(
            expected, string.Join(" ", actual));

        protected static void Contains(string part, string text) => Equal(part, text.Contains(part)? part: text);

        protected static async Task<T> Throws<T>(string part, Func<Task> action)
            where T : Exception
        {
            try
            {
                await action();
            }
            catch (T e)
            {
                Contains(part, e.Message);
                return e;
            }
            throw new InvalidOperationException($"Expected a {typeof(T).Name} with <{part}>");
        }

        /// <summary>Always with the same modification time, as a reproducible build writes.</summary>
        protected string Write(string name, string content)
        {
            string path = Path.Combine(Folder, name);
            Directory.CreateDirectory(Path.GetDirectoryName(path));
            File.WriteAllText(path, content);
            File.SetLastWriteTimeUtc(path, new DateTime(2020, 1, 1, 0, 0, 0, DateTimeKind.Utc));
            return path;
        }

        protected async Task<string> OutputAsync(JobRequest request, SubmitOptions options = null)
        {
            Job job = await Jobs.RunAsync(request, options);
            job.EnsureSuccess();
            return await LogAsync(job.Id);
        }

        protected async Task<string> LogAsync(string id, LogName log = LogName.Stdout, long offset = 0)
        {
            var bytes = new MemoryStream();
            await Jobs.ReadLogAsync(id, log, bytes, offset);
            return Encoding.UTF8.GetString(bytes.ToArray());
        }
    }

    /// <summary>Unlike Progress, it has heard everything by the time that the call returns.</summary>
    internal sealed class Heard<T> : List<T>, IProgress<T>
    {
        public Action<T> Then { get; set; }

        public void Report(T value)
        {
            Add(value);
            Then?.Invoke(value);
        }
    }
}
