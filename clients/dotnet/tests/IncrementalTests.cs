using System;
using System.IO;
using System.Linq;
using System.Threading.Tasks;

namespace Bobbin.Client.Tests
{
    internal sealed class IncrementalTests : Test
    {
        private static readonly DateTime First = new DateTime(2020, 1, 1);

        public async Task ASecondRunReadsOnlyTheNewDay()
        {
            IncrementalRequest request = Request(2);
            AddDay(1);
            Equal("missing_input",
                (await Throws<InvalidRequestException>("2020-01-02", () => Runs.PlanAsync(request))).Code);
            AddDay(2);
            Listed("1 2", (await Runs.PlanAsync(request)).NewInputs.Select(input => input.Date.Day));
            IncrementalRun run = await Runs.RunAsync(request);
            run.EnsureSuccess();
            Equal("committed", run.Passes.Single().State);
            Equal(First, run.Passes[0].Dates.StartDate);
            Equal(run.Id, (await Jobs.GetAsync(run.Passes[0].JobId)).RunId);
            Equal(First, (await Runs.GetPlanAsync(run.Id)).Window.StartDate);
            Equal(true, (await Runs.ListAsync()).Items.Any(listed => listed.Id == run.Id));

            AddDay(3);
            request = Request(3);
            Plan plan = await Runs.PlanAsync(request);
            Listed("reuse reuse add", plan.Days.Select(day => day.Action));
            Equal(First.AddDays(1), plan.PreviousOutput.Date);
            request.Name = "step";
            Workflow workflow = await Workflows.RunAsync(new WorkflowRequest { Jobs = { request } });
            workflow.EnsureSuccess();
            run = await Runs.GetAsync(workflow["step"].RunId);
            Equal("2020-01-03\n", File.ReadAllText(Path.Combine(new Uri(run.Output).LocalPath, "part-0")));
        }

        public async Task ARunThatWaitsIsCancelled()
        {
            AddDay(1);
            IncrementalRequest request = Request(2);
            request.WaitForMissing = TimeSpan.FromHours(1);
            string id = (await Runs.SubmitAsync(request)).Id;
            var changes = new Heard<IncrementalRun>();
            Task<IncrementalRun> wait = Runs.WaitAsync(id, changes);
            await Runs.CancelAsync(id);
            Equal(State.Cancelled, (await wait).State);
            Equal(State.Cancelled, changes.Last().State);
        }

        private IncrementalRequest Request(int days)
        {
            return new IncrementalRequest { Inputs = { new IncrementalInput(Folder + "/in") { Marker = "_SUCCESS" } },
                Output = Folder + "/out", Mode = IncrementalMode.Collapse, StartDate = First,
                EndDate = First.AddDays(days - 1), ReusePreviousOutput = true, FailOnMissing = true,
                Job = new CommandJob("sh", "write.sh", Value.Plan(PlanField.Output), Value.Plan(PlanField.EndDate)) {
                    Resources = { Write("write.sh", "mkdir -p ${1#file:}; echo $2 >${1#file:}/part-0") }
                } };
        }

        private void AddDay(int day)
        {
            Write($"in/2020-01-0{day}/part-0", "rows of day " + day);
            Write($"in/2020-01-0{day}/_SUCCESS", "");
        }
    }
}
