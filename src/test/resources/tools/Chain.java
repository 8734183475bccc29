import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.jobcontrol.ControlledJob;
import org.apache.hadoop.mapreduce.lib.jobcontrol.JobControl;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;

/**
 * Five copy jobs, each of which reads the one before. With a folder as the third argument it writes their configurations
 * there. Without, it runs them under JobControl and prints the milliseconds from its start until all have finished.
 */
public class Chain {
    public static void main(String[] arguments) throws Exception {
        JobControl control = new JobControl("chain");
        List<ControlledJob> previous = List.of();
        for (int step = 0; step < 5; step++) {
            Job job = Job.getInstance(new Configuration(), "step-" + step);
            job.setNumReduceTasks(0);
            FileInputFormat.addInputPath(job, new Path(step == 0 ? arguments[0] : arguments[1] + "/" + (step - 1)));
            FileOutputFormat.setOutputPath(job, new Path(arguments[1] + "/" + step));
            if (arguments.length > 2) {
                try (OutputStream out = Files.newOutputStream(Paths.get(arguments[2], step + ".xml"))) {
                    job.getConfiguration().writeXml(out);
                }
            }
            previous = List.of(new ControlledJob(job, previous));
            control.addJobCollection(previous);
        }
        if (arguments.length == 2) {
            long start = System.nanoTime();
            new Thread(control).start();
            while (!control.allFinished()) {
                Thread.sleep(10);
            }
            System.out.println((System.nanoTime() - start) / 1_000_000);
            System.exit(control.getFailedJobList().size());
        }
    }
}
