package dev.bobbin.kind;

import dev.bobbin.job.Option;
import dev.bobbin.job.Text;
import dev.bobbin.job.Tool;
import java.util.List;
import java.util.Optional;

/** A Sqoop command. */
final class Sqoop implements Translation {

    @Override
    public List<Option> options() {
        return List.of(Option.ARGS, Option.OPTIONS_FILE, Option.FILES, Option.LIB_JARS, Option.LIB_DIR);
    }

    @Override
    public void check(Tool tool) {
        Mistake.requireOne(tool, Option.ARGS, Option.OPTIONS_FILE);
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
        return Optional.of(new Program("sqoop", List.of("$SQOOP_HOME", "/usr/hdp/current/sqoop-client")));
    }

    @Override
    public Invocation translate(Order order) {
        Tool tool = order.tool();
        List<Text> args = tool.values(Option.ARGS);
        Arguments command = new Arguments()
                .add(Node.PROGRAM)
                .add(args.stream().limit(1).toList())
                .each("--options-file", tool.values(Option.OPTIONS_FILE))
                .each("-D", Arguments.pairs("", HadoopSettings.of(order)))
                .add(args.stream().skip(1).toList());
        return new Invocation(command.list(), HadoopSettings.scriptEnvironment(order.spec()));
    }
}
