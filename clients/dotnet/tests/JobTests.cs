using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text;
using System.Threading;
using System.Threading.Tasks;

namespace Bobbin.Client.Tests
{
    internal sealed class JobTests : Test
    {
        public async Task TextArrivesByteForByteAndComesBack()
        {
            const string Odd = " \"q\" \\ / <a>&amp; $HOME \r\n\t\u0001 é 日本 \U0001F9F5 \u2028 ";
            const string Script = "printf '%s|' \"$@\" \"$__type\"; echo 'blank= ' >$BOBBIN_OUTPUTS_FILE";
            Value joined = Value.Join("x", Value.Join(Value.Secret("S"), "y"));
            var request = new CommandJob("sh", "-c", Script, "-", Odd, "", "010", joined) {
                Env = { ["__type"] = "first" },
                SecretEnv = { ["S"] = "hush" },
                Labels = { ["1st"] = "a&b=c é" },
                RunTimeout = TimeSpan.FromMinutes(90),
                Vcores = 2,
                AdditionalFields = { ["priority"] = 3 },
            };
            Task<Job> running = Jobs.RunAsync(request);
            request.Command.Add("added too late");
            Job job = await running;
            Equal(Odd + "||010|xhushy|first|", await LogAsync(job.Id));
            Equal("first|", await LogAsync(job.Id, offset: -6));
            Equal(Odd, job.Json["request"]["command"].Items[4].Text);
            Equal("first", job.Json["request"]["env"]["__type"].Text);
            Equal(3, job.Json["request"]["priority"].ToInt32());
            Equal(" ", job.Outputs["blank"]);
            Equal("a&b=c é", job.Labels["1st"]);
            Equal(true, job.IdempotencyKey != null && job.CreatedAt <= job.StartedAt && job.StartedAt <= job.EndedAt);
            Equal(State.Success, job.History.Last().State);
            Page<JobSummary> found = await Jobs.ListAsync(
                new JobQuery { Labels = { ["1st"] = "a&b=c é" }, States = { State.Success, State.Failed } });
            Listed(job.Id, found.Items.Select(item => item.Id));
        }

        public async Task AKeyGivesOneJobAndCanRetryIt()
        {
            var keyed = new SubmitOptions { IdempotencyKey = "nightly 1" };
            CommandJob request = Shell("echo broken >&2; exit 3");
            request.Labels["test"] = "keyed";
            Job failed = await Jobs.RunAsync(request, keyed);
            Equal("3 exit_code user", $"{failed.ExitCode} {failed.Failure.Code} {failed.Failure.Blame}");
            Equal("broken\n", await LogAsync(failed.Id, LogName.Stderr));
            Equal(failed,
                (await Throws<UnsuccessfulException>("is FAILED", () => Task.Run(new Action(failed.EnsureSuccess))))
                    .Work);
            Equal(failed.Id, (await Jobs.SubmitAsync(request, keyed)).Id);
            var conflict = await Throws<ConflictException>("", () => Jobs.SubmitAsync(Shell("true"), keyed));
            Equal("409 key_conflict nightly 1", $"{conflict.Status} {conflict.Code} {conflict.IdempotencyKey}");

            keyed.RetryFailed = true;
            Job retry = await Jobs.RunAsync(request, keyed);
            Equal(failed.Id, retry.RetryOf);
            Equal(retry.Id, (await Jobs.RetryAsync(failed.Id)).Id);
            var ids = new List<string>();
            for (var page = await Jobs.ListAsync(new JobQuery { Labels = { ["test"] = "keyed" }, PageSize = 1 });
                 page != null; page = await page.NextAsync())
            {
                ids.AddRange(page.Items.Select(job => job.Id));
            }
            Listed($"{retry.Id} {failed.Id}", ids);
            Listed($"{retry.Id} {failed.Id}",
                (await Jobs.ListAsync(new JobQuery { IdempotencyKey = "nightly 1" })).Items.Select(job => job.Id));
            Listed(
                failed.Id, (await Jobs.GetManyAsync(new[] { "job_1700000000_0001", failed.Id })).Select(job => job.Id));
            Equal(0, (await Jobs.GetManyAsync(new string[0])).Count);
        }

        public async Task ManyWaitsBlockNothingAndATokenEndsOnlyTheWait()
        {
            string id = (await Jobs.SubmitAsync(new CommandJob("sleep", "300"))).Id;
            using (var stop = new CancellationTokenSource())
            {
                var waits = Enumerable.Range(0, 20)
                                .Select(i => Jobs.FollowLogAsync(id, LogName.Stdout, Stream.Null, stop.Token))
                                .ToList();
                var changes = new Heard<Job> { Then = job => stop.CancelAfter(job.State == State.Running ? 0 : -1) };
                await Throws<OperationCanceledException>("", () => Jobs.WaitAsync(id, changes, stop.Token));
                await Throws<OperationCanceledException>("", () => Task.WhenAll(waits));
            }
            Equal(State.Running, (await Jobs.GetAsync(id)).State);
            await Jobs.CancelAsync(id);
            Equal(State.Cancelled, (await Jobs.WaitAsync(id)).State);
        }

        public async Task ALogIsFollowedThroughEveryAttempt()
        {
            CommandJob request = Shell("echo try $BOBBIN_ATTEMPT; sleep 0.3; echo end; test $BOBBIN_ATTEMPT = 2");
            request.Retries = 3;
            request.RetryBackoff = TimeSpan.FromMilliseconds(50);
            string id = (await Jobs.SubmitAsync(request)).Id;
            var log = new MemoryStream();
            LogPosition end = await Jobs.FollowLogAsync(id, LogName.Stdout, log);
            Equal("try 1\nend\ntry 2\nend\n", Encoding.UTF8.GetString(log.ToArray()));
            Equal("2 10 True False", $"{end.Attempt} {end.NextOffset} {end.HasEnded} {end.IsTruncated}");
            Listed("1 0", (await Jobs.GetAsync(id)).Attempts.Select(attempt => attempt.ExitCode));
            await Throws<NotSupportedException>(
                "", () => Jobs.FollowLogAsync(id, LogName.Stdout, new MemoryStream(new byte[1])));
        }

        public async Task MistakesAreNamed()
        {
            await Throws<InvalidRequestException>(
                "memory", () => Jobs.SubmitAsync(new CommandJob("true") { Memory = "lots" }));
            await Throws<InvalidRequestException>(
                "command[1]", () => Jobs.SubmitAsync(new CommandJob("echo", (string)null)));
            await Throws<InvalidRequestException>(
                "", () => Jobs.SubmitAsync(new CommandJob("echo", new string('x', 2000000))));
            await Throws<NotFoundException>("", () => Jobs.GetAsync("x?wait=1#y"));
            await Throws<ArgumentException>("..", () => Jobs.CancelAsync(".."));
            await Throws<ArgumentException>(
                "ASCII", () => Jobs.SubmitAsync(Shell("true"), new SubmitOptions { IdempotencyKey = "a\r\nX: y" }));
            await Throws<ArgumentException>("needs an IdempotencyKey",
                () => Jobs.SubmitAsync(Shell("true"), new SubmitOptions { RetryFailed = true }));
            await Throws<ArgumentException>("AllowPlainHttp",
                () => Task.FromResult(new BobbinClient(new Uri("http://gateway.invalid"), Credential.Token("t"))));
            var bad =
                await Throws<ArgumentException>("one line", () => Task.FromResult(Credential.Token("hush\nhush")));
            Equal(false, bad.ToString().Contains("hush"));
        }

        public async Task EachCredentialIsTaken()
        {
            await ListAsync(Credential.Basic("admin", Token));
            await ListAsync(Credential.Token("\uFEFF" + Token + "\r\n"));
            Equal("unauthenticated",
                (await Throws<AccessDeniedException>("", () => ListAsync(Credential.Token("wrong")))).Code);

            DateTimeOffset now = DateTimeOffset.UtcNow;
            var tokens = new Queue<ExpiringToken>(
                new[] { new ExpiringToken("revoked", now.AddHours(1)), new ExpiringToken(Token, now.AddHours(1)) });
            var refreshing = Credential.Refreshing(cancel => Task.FromResult(tokens.Dequeue()));
            await Task.WhenAll(Enumerable.Range(0, 5).Select(i => ListAsync(refreshing)));
            Equal(0, tokens.Count);

            int asked = 0;
            var brief =
                Credential.Refreshing(cancel => Task.FromResult(new ExpiringToken(Token, now.AddSeconds(++asked))));
            await ListAsync(brief);
            await ListAsync(brief);
            Equal(2, asked);
            await Throws<AccessDeniedException>("",
                () => ListAsync(
                    Credential.Refreshing(cancel => Task.FromResult(new ExpiringToken("wrong" + ++asked, now)))));
        }

        /// <summary>
        /// The gateway refuses a field that it does not know, and these jobs set every one. None is started.
        /// </summary>
        public async Task EveryKindIsUnderstood()
        {
            var workflow = new WorkflowRequest { Suspended = true,
                Jobs = {
                    new MapReduceJob { Name = "a", Jar = "/a.jar", MainClass = "A", Args = { "x" },
                        LibJars = { "/b.jar" }, Files = { "/f" }, Archives = { "/z.zip" }, Conf = { ["k"] = "v" } },
                    new MapReduceJob { Name = "b", Jar = "/a.jar", JobXml = "/job.xml", Inputs = { "/in" },
                        Outputs = { "/out" }, CreateInputs = true, Reuse = true, StatusDir = "/status" },
                    new StreamingJob { Name = "c", Input = { "/in" }, Output = "/out", Mapper = "cat", Reducer = "wc",
                        Combiner = "cat", InputReader = "R", LibJars = { "/b.jar" }, Archives = { "/z.zip" } },
                    new SparkJob { Name = "d", File = "/a.py", ClassName = "A", Jars = { "/b.jar" },
                        PyFiles = { "/b.py" }, Archives = { "/z.zip" }, Packages = { "g:a:1" }, PythonEnv = "/env.tgz",
                        DriverMemory = "1g", DriverCores = 1, ExecutorMemory = "1g", ExecutorCores = 2,
                        NumExecutors = 3, DeployMode = SparkDeployMode.Client },
                    new HiveJob { Name = "e", Execute = "select 1", LibJars = { "/b.jar" }, Queue = "q", Priority = 1,
                        QueueTimeout = TimeSpan.FromDays(2) },
                    new PigJob { Name = "f", File = "a.pig", Resources = { Resource.FromCluster("/a.pig", "a.pig") } },
                    new SqoopJob { Name = "g", OptionsFile = "/options", LibDir = "/lib", LibJars = { "/b.jar" } },
                    new CommandJob(Value.Java, Value.HadoopClasspath, Value.LogDir) { Name = "h" },
                } };
            string id = (await Workflows.SubmitAsync(workflow)).Id;
            var jobs = await Task.WhenAll(workflow.Jobs.Select(job => Workflows.GetJobAsync(id, job.Name)));
            Listed("mapreduce mapreduce streaming spark hive pig sqoop command", jobs.Select(job => job.Job.Kind));
            await Workflows.CancelAsync(id);
            Equal("unsupported",
                (await Throws<InvalidRequestException>("yarn", () => Jobs.SubmitAsync(new YarnJob("true")))).Code);
            await Throws<RequestFailedException>("allowed-hosts",
                () => Jobs.SubmitAsync(new CommandJob("true") { Callback = new Uri(Address, "$jobId"),
                    CallbackMethod = System.Net.Http.HttpMethod.Get }));
        }

        private static async Task ListAsync(Credential credential)
        {
            using (var client = new BobbinClient(Address, credential))
            {
                await client.Jobs.ListAsync(new JobQuery { PageSize = 1 });
            }
        }
    }
}
