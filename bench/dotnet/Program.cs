using System;
using System.Diagnostics;
using System.Threading.Tasks;

namespace Bobbin.Client.Bench
{
    /// <summary>Prints a name and milliseconds for each sample. The first round warms up, and uploads the
    /// folder.</summary>
    internal static class Program
    {
        public static void Main(string[] args) => RunAsync(int.Parse(args[0]), args[1]).Wait();

        private static async Task RunAsync(int rounds, string folder)
        {
            using (var bobbin = BobbinClient.FromEnvironment())
            {
                var progress =
                    new Progress<UploadProgress>(sent => throw new InvalidOperationException("Bytes were sent"));
                for (int round = 0; round <= rounds; round++)
                {
                    Job job =
                        await TimeAsync(round, "Submit to result", () => bobbin.Jobs.RunAsync(new CommandJob("true")));
                    job.EnsureSuccess();
                    for (int i = 0; i < 20; i++)
                    {
                        await TimeAsync(round, "Status", () => bobbin.Jobs.GetAsync(job.Id));
                    }
                    var options = new SubmitOptions { UploadProgress = round == 0 ? null : progress };
                    var request = new CommandJob("true") { Resources = { folder } };
                    job = await TimeAsync(round, "Resubmit 1,000 unchanged files (1 GB)",
                        () => bobbin.Jobs.SubmitAsync(request, options));
                    (await bobbin.Jobs.WaitAsync(job.Id)).EnsureSuccess();
                }
            }
        }

        private static async Task<Job> TimeAsync(int round, string name, Func<Task<Job>> call)
        {
            var clock = Stopwatch.StartNew();
            Job job = await call();
            if (round > 0)
            {
                Console.WriteLine(FormattableString.Invariant($"{name}\t{clock.Elapsed.TotalMilliseconds}"));
            }
            return job;
        }
    }
}
