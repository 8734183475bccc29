package dev.bobbin.protocol;

import java.util.regex.Pattern;

/** YARN's prose about an application, made fit to show. */
public final class Diagnostics {
    // The dump shows the user's command line, and so any secret argument, cut at will.
    private static final Pattern PROCESS_DUMP = Pattern.compile("(?s)Dump of the process-tree.*");
    private static final Pattern NOISE = Pattern.compile("(?m)^\\[[^]]{20,40}] ?|^\\s+at \\S+\\(.*\\R|^\\s*\\R"
            + "|^.*(?:Error files?: prelaunch|bytes of prelaunch|For more detailed output).*\\R");

    private Diagnostics() {}

    public static String tidy(String diagnostics) {
        return NOISE.matcher(PROCESS_DUMP.matcher(diagnostics).replaceFirst(""))
                .replaceAll("")
                .trim();
    }

    /** Empty if it is about to start. The details change with every other application, and would rewrite the record. */
    public static String whyWaiting(String diagnostics) {
        return diagnostics.contains("AM container is launched")
                ? ""
                : tidy(diagnostics).split(" +(Details :|Last Node which)", 2)[0];
    }
}
