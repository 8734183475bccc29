using System;
using System.IO;
using System.Linq;
using System.Text;
using System.Threading.Tasks;

namespace Bobbin.Client.Tests
{
    internal sealed class WorkflowTests : Test
    {
        public async Task OutputsFlowAndARerunKeepsTheSuccesses()
        {
            var request = new WorkflowRequest { Params = { ["day"] = "monday" },
                OnFailure = FailurePolicy.FinishRunning, MaxRunning = 2, Timeout = TimeSpan.FromHours(1),
                Jobs = { new CommandJob("./count.sh") { Name = "count",
                            Resources = { Write("count.sh", "#!/bin/sh\necho rows=7 >$BOBBIN_OUTPUTS_FILE") } },
                    new CommandJob("sh", "-c", $"echo $0 $1; ! mkdir '{Folder}/once'", Value.Param("day"),
                        Value.Output("count", "rows")) { Name = "load", DependsOn = { "count" } } } };
            Listed("count load", (await Workflows.DryRunAsync(request)).Select(names => names.Single()));
            Workflow first = await Workflows.RunAsync(request);
            Equal("FAILED 1 monday", $"{first.State} {first.Count(State.Failed)} {first.Params["day"]}");

            var changes = new Heard<Workflow>();
            Workflow second = await Workflows.WaitAsync((await Workflows.RerunAsync(first.Id)).Id, changes);
            second.EnsureSuccess();
            Equal(first.Id, second.RerunOf);
            Equal(first["count"].Id, second["count"].Id);
            Listed("count load",
                changes.Select(change => string.Join(" ", change.Jobs.Select(job => job.Name))).Distinct());
            Equal(State.Success, second["load"].State);
            Equal("monday 7\n", await LogAsync(second["load"].Id));
            Equal(true, (await Workflows.ListAsync(200)).Items.Any(workflow => workflow.Id == second.Id));
        }

        public async Task AnOpenWorkflowIsSteered()
        {
            string id = (await Workflows.SubmitAsync(new WorkflowRequest { Open = true })).Id;
            Equal(true, (await Workflows.SuspendAsync(id)).IsSuspended);
            var added = await Workflows.AddJobsAsync(
                id, new[] { Shell("false", "a"), Shell("true", "b"), Shell("true", "c"), Shell("true", "d") });
            Listed("a b c d", added.Select(job => job.Name));
            await Workflows.ReplaceJobAsync(id, Shell("echo replaced", "a"));
            var log = new MemoryStream();
            var followers =
                added.Select(job => Jobs.FollowLogAsync(job.Id, LogName.Stdout, job.Name == "a" ? log : Stream.Null))
                    .ToList();
            Listed("b", (await Workflows.AddDependenciesAsync(id, "c", new[] { "b" })).DependsOn);
            Equal("kept", (await Workflows.SetMessageAsync(id, "a", "kept")).Message);
            Contains("no data", (await Workflows.FailJobAsync(id, "b", "no data")).Message);
            await Workflows.CancelJobAsync(id, "d");
            await Workflows.ResumeAsync(id);
            Equal(false, (await Workflows.CloseAsync(id)).IsOpen);

            Workflow ended = await Workflows.WaitAsync(id);
            Listed("SUCCESS FAILED DEPENDENT_FAILED CANCELLED", ended.Jobs.Select(job => job.State));
            Equal(true, (await Workflows.GetAsync(id)).AllFinished);
            await Task.WhenAll(followers);
            Equal("replaced\n", Encoding.UTF8.GetString(log.ToArray()));
            Equal(
                "too_late", (await Throws<ConflictException>("", () => Workflows.FailJobAsync(id, "a", "late"))).Code);
        }

        public async Task AStoppedWorkflowStartsNothing()
        {
            string id = (await Workflows.SubmitAsync(new WorkflowRequest {
                Suspended = true, Jobs = { Shell("true", "a") }
            })).Id;
            await Workflows.StopAsync(id);
            Workflow ended = await Workflows.WaitAsync(id);
            Equal(State.Cancelled, ended.State);
            Equal(null, ended["a"].SubmittedAt);
            await Throws<InvalidRequestException>("cycle",
                () => Workflows.DryRunAsync(
                    new WorkflowRequest { Jobs = { Shell("true", "a", "b"), Shell("true", "b", "a") } }));
        }
    }
}
