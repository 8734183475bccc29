import java.io.IOException;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.input.CombineTextInputFormat;
import org.apache.hadoop.mapreduce.lib.input.MultipleInputs;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.util.StringUtils;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;

/** Counts events per member. Its arguments are the new inputs, the old ones, the previous output and the output. */
public final class SlidingCount extends Configured implements Tool {
    public static void main(String[] arguments) throws Exception {
        System.exit(ToolRunner.run(new SlidingCount(), arguments));
    }

    @Override
    public int run(String[] paths) throws Exception {
        Job job = Job.getInstance(getConf(), "sliding count");
        job.setJarByClass(SlidingCount.class);
        read(job, paths[0], Added.class);
        read(job, paths[1], Subtracted.class);
        read(job, paths[2], Carried.class);
        CombineTextInputFormat.setMaxInputSplitSize(job, 256 << 20);
        job.setCombinerClass(Sum.class);
        job.setReducerClass(Sum.class);
        job.setOutputKeyClass(Text.class);
        job.setOutputValueClass(LongWritable.class);
        FileOutputFormat.setOutputPath(job, new Path(paths[3]));
        return job.waitForCompletion(false) ? 0 : 1;
    }

    private static void read(Job job, String commaList, Class<? extends Added> mapper) {
        for (String path : StringUtils.getStringCollection(commaList)) {
            MultipleInputs.addInputPath(job, new Path(path), CombineTextInputFormat.class, mapper);
        }
    }

    /** A line is a member, a tab, and the rest of an event. */
    public static class Added extends Mapper<LongWritable, Text, Text, LongWritable> {
        long weight(String rest) {
            return 1;
        }

        @Override
        protected void map(LongWritable offset, Text line, Context context) throws IOException, InterruptedException {
            String[] fields = line.toString().split("\t", 2);
            context.write(new Text(fields[0]), new LongWritable(weight(fields[1])));
        }
    }

    public static final class Subtracted extends Added {
        @Override
        long weight(String rest) {
            return -1;
        }
    }

    /** In the previous output, the rest is a count. */
    public static final class Carried extends Added {
        @Override
        long weight(String count) {
            return Long.parseLong(count);
        }
    }

    /** Drops a member who has left the window, as a count from scratch would. */
    public static final class Sum extends Reducer<Text, LongWritable, Text, LongWritable> {
        @Override
        protected void reduce(Text member, Iterable<LongWritable> weights, Context context)
                throws IOException, InterruptedException {
            long sum = 0;
            for (LongWritable weight : weights) {
                sum += weight.get();
            }
            if (sum != 0) {
                context.write(member, new LongWritable(sum));
            }
        }
    }
}
