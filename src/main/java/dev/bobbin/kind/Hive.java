package dev.bobbin.kind;

import dev.bobbin.job.Option;
import dev.bobbin.job.Tool;
import java.util.List;
import java.util.Optional;

/** A Hive script. */
final class Hive implements Translation {

    @Override
    public List<Option> options() {
        return List.of(Option.EXECUTE, Option.FILE, Option.ARGS, Option.FILES, Option.LIB_JARS);
    }

    @Override
    public void check(Tool tool) {
        Mistake.requireOne(tool, Option.EXECUTE, Option.FILE);
    }

    @Override
    public List<String> queueKeys() {
        return HadoopSettings.QUEUE_KEYS;
    }

    @Override
    public Optional<Integer> childMasterMb(Tool tool) {
        return HadoopSettings.masterMb(tool);
    }

    @Override
    public Optional<Program> program() {
        return Optional.of(new Program("hive", List.of("$HIVE_HOME", "/usr/hdp/current/hive-client")));
    }

    @Override
    public Invocation translate(Order order) {
        Tool tool = order.tool();
        Arguments command = new Arguments()
                .add(Node.PROGRAM)
                .each("--hiveconf", Arguments.pairs("", HadoopSettings.of(order)))
                .add(tool.values(Option.ARGS))
                .each("-f", tool.values(Option.FILE))
                .each("-e", tool.values(Option.EXECUTE));
        return new Invocation(command.list(), HadoopSettings.scriptEnvironment(order.spec()));
    }
}
