package dev.bobbin.kind;

import dev.bobbin.job.Option;
import dev.bobbin.job.Text;
import dev.bobbin.job.Tool;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** A Spark application, through spark-submit. */
final class Spark implements Translation {

    @Override
    public List<Option> options() {
        return List.of(
                Option.FILE,
                Option.CLASS_NAME,
                Option.ARGS,
                Option.JARS,
                Option.PY_FILES,
                Option.FILES,
                Option.ARCHIVES,
                Option.DRIVER_MEMORY,
                Option.DRIVER_CORES,
                Option.EXECUTOR_MEMORY,
                Option.EXECUTOR_CORES,
                Option.NUM_EXECUTORS,
                Option.PACKAGES,
                Option.PYTHON_ENV,
                Option.DEPLOY_MODE);
    }

    @Override
    public void check(Tool tool) {
        Mistake.require(tool, Option.FILE);
    }

    @Override
    public List<String> queueKeys() {
        return List.of("spark.yarn.queue");
    }

    @Override
    public Optional<Integer> childMasterMb(Tool tool) {
        return tool.literal(Option.DRIVER_MEMORY).map(Integer::valueOf).map(heap -> heap + Math.max(384, heap / 10));
    }

    @Override
    public boolean readsUris() {
        return true;
    }

    @Override
    public Optional<Program> program() {
        return Optional.of(new Program(
                "spark-submit",
                List.of("$SPARK_HOME", "/usr/hdp/current/spark3-client", "/usr/hdp/current/spark2-client")));
    }

    @Override
    public Invocation translate(Order order) {
        Tool tool = order.tool();
        Map<String, Text> conf = new TreeMap<>(Map.of("spark.yarn.maxAppAttempts", Text.literal("1")));
        conf.putAll(ChildEnvironment.settings(order.spec(), "spark.yarn.appMasterEnv.", "spark.executorEnv."));
        conf.putAll(tool.conf());
        conf.put("spark.yarn.queue", Text.literal(order.spec().container().queue()));
        conf.put("spark.yarn.submit.waitAppCompletion", Text.literal("true"));
        HadoopSettings.addTag(conf, "spark.yarn.tags", order);
        Arguments command = new Arguments()
                .add(Node.PROGRAM)
                .add(
                        "--master",
                        "yarn",
                        "--deploy-mode",
                        tool.literal(Option.DEPLOY_MODE).orElse("cluster"))
                .each("--conf", Arguments.pairs("", conf))
                .each("--class", tool.values(Option.CLASS_NAME))
                .joined("--jars", tool.literals(Option.JARS))
                .joined("--py-files", tool.literals(Option.PY_FILES))
                .joined("--files", tool.literals(Option.FILES))
                .joined("--archives", tool.literals(Option.ARCHIVES))
                .add(tool.values(Option.FILE))
                .add(tool.values(Option.ARGS));
        return new Invocation(command.list(), Map.of("HADOOP_CONF_DIR", Node.CONF_DIR));
    }
}
