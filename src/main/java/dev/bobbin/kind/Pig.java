package dev.bobbin.kind;

import dev.bobbin.job.Option;
import dev.bobbin.job.Tool;
import java.util.List;
import java.util.Optional;

/** A Pig script. */
final class Pig implements Translation {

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
        return Optional.of(new Program("pig", List.of("$PIG_HOME", "/usr/hdp/current/pig-client")));
    }

    @Override
    public Invocation translate(Order order) {
        Tool tool = order.tool();
        Arguments command = new Arguments()
                .add(Node.PROGRAM)
                .add(Arguments.pairs("-D", HadoopSettings.of(order)))
                .add(tool.values(Option.ARGS))
                .each("-file", tool.values(Option.FILE))
                .each("-execute", tool.values(Option.EXECUTE));
        return new Invocation(command.list(), HadoopSettings.scriptEnvironment(order.spec()));
    }
}
