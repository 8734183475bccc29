package dev.bobbin.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.job.Ending;
import dev.bobbin.job.Ending.Kind;
import dev.bobbin.job.Observation.Alive;
import dev.bobbin.job.Observation.Ended;
import dev.bobbin.job.Observation.Finding;
import dev.bobbin.job.Result.FinalStatus;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.EnumUtils;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Reads YARN's report on an application. YARN gives reasons only as prose, so this is where prose is matched. */
final class ApplicationReports {
    private static final int DIAGNOSTICS_CHARACTERS = 3000;
    private static final Pattern QUEUE_FULL =
            Pattern.compile("already has \\d+ applications|Maximum system application limit|is STOPPED");
    private static final Pattern MEMORY = Pattern.compile("is running \\S* ?beyond .*? Killing container\\.");
    // The dump shows the user's command line, and so any secret argument, cut at will.
    private static final Pattern PROCESS_DUMP = Pattern.compile("(?s)Dump of the process-tree.*");
    private static final Pattern NOISE = Pattern.compile("(?m)^\\[[^]]{20,40}] ?|^\\s+at \\S+\\(.*\\R|^\\s*\\R"
            + "|^.*(?:Error files?: prelaunch|bytes of prelaunch|For more detailed output).*\\R");

    private ApplicationReports() {}

    static Finding read(JsonNode report) {
        String raw = report.path("diagnostics").asText("");
        String diagnostics = tidy(raw);
        FinalStatus status =
                EnumUtils.getEnum(FinalStatus.class, report.path("finalStatus").asText(), FinalStatus.UNKNOWN);
        Matcher memory = MEMORY.matcher(raw);
        return switch (report.path("state").asText()) {
            case "FINISHED" -> new Ended(new Ending(Kind.FINISHED, status, diagnostics));
            case "KILLED" -> new Ended(new Ending(Kind.KILLED, status, diagnostics));
            case "FAILED" ->
                new Ended(
                        memory.find()
                                ? new Ending(Kind.OUT_OF_MEMORY, status, "the container " + memory.group())
                                : new Ending(failure(raw), status, diagnostics));
            case "ACCEPTED" -> new Alive(waitReason(report.path("queue").asText(), diagnostics));
            default -> new Alive(null);
        };
    }

    /** An application that a queue turned away never had an attempt. */
    private static Kind failure(String diagnostics) {
        if (diagnostics.contains("appattempt_")) {
            return Kind.FAILED;
        }
        return QUEUE_FULL.matcher(diagnostics).find() ? Kind.QUEUE_FULL : Kind.REJECTED;
    }

    private static @Nullable String waitReason(String queue, String diagnostics) {
        if (diagnostics.isEmpty() || diagnostics.contains("AM container is launched")) {
            return null;
        }
        // The details change with every other application, and would rewrite the record each time.
        String reason = "Waiting in queue '" + queue + "': " + diagnostics.split(" +(Details :|Last Node which)", 2)[0];
        return diagnostics.contains("AM resource limit")
                ? reason + " A job's container counts as an application master, and YARN by default gives masters"
                        + " 10% of a queue (yarn.scheduler.capacity.maximum-am-resource-percent)."
                : reason;
    }

    private static String tidy(String diagnostics) {
        String text = NOISE.matcher(PROCESS_DUMP.matcher(diagnostics).replaceFirst(""))
                .replaceAll("");
        return StringUtils.abbreviateMiddle(text.strip(), "\n...\n", DIAGNOSTICS_CHARACTERS);
    }
}
