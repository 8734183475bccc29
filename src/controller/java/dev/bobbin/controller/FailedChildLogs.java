package dev.bobbin.controller;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.protocol.ChildReport;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.URI;
import java.net.URLConnection;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Reads the ends of a failed child's logs from the NodeManagers, which also serve aggregated ones. Only a driver's log
 * tells in which container a task failed, with or without a history server, so this is where that prose is matched.
 */
final class FailedChildLogs {
    private static final int TAIL_BYTES = 32 << 10;
    private static final int TIMEOUT_MILLIS = 10_000;
    private static final long SCAN_NANOS = TimeUnit.SECONDS.toNanos(30);
    private static final List<String> FILES = Arrays.asList("syslog", "stderr", "stdout");
    private static final Pattern MASTER =
            Pattern.compile("\"amContainerLogs\" *: *\"((https?://[^/\"]+)/[^\"]*?(container_\\w+)[^\"]*)\"");
    private static final Pattern CONTENT = Pattern.compile("(?s)LogContents:\n(.*)End of LogType:");

    /** MapReduce's, then Spark's. */
    private static final List<Pattern> TASK_STARTS = Arrays.asList(
            Pattern.compile(
                    "TaskAttempt: \\[(?<task>\\w+)] using containerId: \\[(?<container>\\w+) on NM: \\[(?<node>[^]]+)]"),
            Pattern.compile(
                    "Launching container (?<container>\\w+) on host (?<node>\\S+) for executor with ID (?<task>\\d+)"));

    private static final List<Pattern> TASK_FAILURES = Arrays.asList(
            Pattern.compile("(?<task>attempt_\\w+) TaskAttempt Transitioned from \\w+ to FAIL"),
            Pattern.compile("Lost task \\S+ in stage .*? executor (?<task>\\d+)\\)"));

    private final String resourceManager;
    private final Map<String, String> nodeUrls;
    private final Map<String, String[]> containersByTask = new HashMap<>();
    private @Nullable String firstFailed;

    /** The nodes' addresses are by host, and by host and port. */
    FailedChildLogs(String resourceManager, Map<String, String> nodeUrls) {
        this.resourceManager = resourceManager;
        this.nodeUrls = nodeUrls;
    }

    String read(ChildReport failed, Path clientLog) throws IOException {
        Matcher master = MASTER.matcher(get(resourceManager + "/ws/v1/cluster/apps/" + failed.id() + "?")
                .replace("\\/", "/"));
        if (!master.find()) {
            return "It never had a container.\n";
        }
        failed.with(ChildReport.Field.LOGS_URL, master.group(1));
        String driver = containerUrl(master.group(2), master.group(3));
        StringBuilder text = new StringBuilder("Logs: " + master.group(1) + "\n");
        appendEnds(text, "the driver", driver);
        for (String file : FILES) {
            Background.attempt("searching a driver's " + file, () -> scan(open(driver + file + "?")));
        }
        // In Spark's client mode the driver is the tool itself.
        scan(Files.newInputStream(clientLog));
        String[] nodeAndContainer = containersByTask.get(firstFailed);
        String node = nodeAndContainer == null ? null : nodeUrls.get(nodeAndContainer[0]);
        if (nodeAndContainer != null && node != null) {
            appendEnds(
                    text, "the first failed task, in " + nodeAndContainer[1], containerUrl(node, nodeAndContainer[1]));
        }
        return text.toString();
    }

    private void scan(InputStream log) throws IOException {
        long start = System.nanoTime();
        try (BufferedReader lines = new BufferedReader(new InputStreamReader(log, UTF_8))) {
            for (String line;
                    !containersByTask.containsKey(firstFailed)
                            && System.nanoTime() - start < SCAN_NANOS
                            && (line = lines.readLine()) != null; ) {
                find(TASK_STARTS, line)
                        .ifPresent(found -> containersByTask.put(
                                found.group("task"), new String[] {found.group("node"), found.group("container")}));
                if (firstFailed == null) {
                    firstFailed = find(TASK_FAILURES, line)
                            .map(found -> found.group("task"))
                            .orElse(null);
                }
            }
        }
    }

    private static Optional<Matcher> find(List<Pattern> patterns, String line) {
        String start = line.substring(0, Math.min(line.length(), 1000));
        return patterns.stream()
                .map(pattern -> pattern.matcher(start))
                .filter(Matcher::find)
                .findFirst();
    }

    private static void appendEnds(StringBuilder text, String whose, String containerUrl) {
        for (String file : FILES) {
            Background.attempt("reading " + file + " of " + whose, () -> {
                Matcher content = CONTENT.matcher(get(containerUrl + file + "?size=-" + TAIL_BYTES + "&"));
                if (content.find() && !content.group(1).trim().isEmpty()) {
                    text.append("--- End of " + file + " of " + whose + "\n")
                            .append(content.group(1).trim())
                            .append('\n');
                }
            });
        }
    }

    private static String containerUrl(String node, String container) {
        return node + "/ws/v1/node/containers/" + container + "/logs/";
    }

    private static String get(String url) throws IOException {
        try (BufferedReader in = new BufferedReader(new InputStreamReader(open(url), UTF_8))) {
            return in.lines().collect(Collectors.joining("\n"));
        }
    }

    /** The URL ends where the next parameter goes. */
    private static InputStream open(String url) throws IOException {
        URLConnection call = URI.create(url + "user.name=" + URLEncoder.encode(System.getenv("USER"), "UTF-8"))
                .toURL()
                .openConnection();
        call.setConnectTimeout(TIMEOUT_MILLIS);
        call.setReadTimeout(TIMEOUT_MILLIS);
        call.setRequestProperty("Accept", "application/json, text/plain");
        return call.getInputStream();
    }
}
