package dev.bobbin.api.v1;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.api.Field;
import dev.bobbin.gateway.JobRequest;
import dev.bobbin.job.JobSpec;
import dev.bobbin.job.JobSpec.Container;
import dev.bobbin.job.JobSpec.Kind;
import dev.bobbin.job.JobSpec.Patience;
import dev.bobbin.job.Text;
import dev.bobbin.job.Text.Part;
import dev.bobbin.job.Text.Source;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Checks the body of {@code POST /v1/jobs}, and fills in the defaults. */
public final class JobRequestReader {
    static final List<String> FIELDS = List.of(
            "kind",
            "command",
            "name",
            "labels",
            "queue",
            "priority",
            "memory",
            "vcores",
            "env",
            "secretEnv",
            "resources",
            "retries",
            "retryBackoff",
            "queueTimeout",
            "runTimeout");

    // Linux takes 128 KiB for one argument or variable.
    private static final int VALUE_BYTES = 130_000;
    // A secret may be named many times, and a part is stored at more length than it is written.
    private static final int TOTAL_BYTES = 1 << 20;
    private static final int TOTAL_PARTS = 20_000;
    private static final int MOST_ARGUMENTS = 10_000;
    private static final int MOST_VARIABLES = 1000;
    private static final int MOST_LABELS = 20;
    private static final int DEFAULT_MEMORY_MB = 768;
    private static final Duration DEFAULT_BACKOFF = Duration.ofSeconds(10);
    private static final Pattern VARIABLE =
            Pattern.compile("(?!CONTAINER_ID$|BOBBIN_(JOB_ID|ATTEMPT|APPLICATION_ID|RESOURCES|STATUS_FILE|OUTPUT_URI)$)"
                    + "[A-Za-z_][\\w.-]{0,254}");
    private static final String VARIABLE_RULE =
            "letters, digits and _.-, must not start with a digit, and must not be CONTAINER_ID or one that Bobbin sets";
    private static final Pattern LABEL = Pattern.compile("\\w[\\w./-]{0,99}");
    private static final Pattern QUEUE = Pattern.compile("[\\w.@-]{1,255}");
    private static final Pattern MEMORY = Pattern.compile("(?i)(\\d{1,8}(?:\\.\\d{1,3})?) ?(?:([mg])i?b?)?");

    private final Map<String, String> secrets;
    private long totalBytes;
    private int totalParts;

    private JobRequestReader(Map<String, String> secrets) {
        this.secrets = secrets;
    }

    public static JobRequest read(JsonNode json) {
        Field job = Field.root(json).only(FIELDS);
        Map<String, String> secrets = job.get("secretEnv")
                .entries(MOST_VARIABLES, VARIABLE, VARIABLE_RULE, secret -> secret.text(VALUE_BYTES));
        return new JobRequest(new JobRequestReader(secrets).spec(job), secrets);
    }

    private JobSpec spec(Field job) {
        String kind = job.get("kind")
                .optional(field -> field.oneOf(List.of("command", "yarn")))
                .orElse("command");
        Map<String, Text> env = job.get("env").entries(MOST_VARIABLES, VARIABLE, VARIABLE_RULE, this::value);
        for (String name : secrets.keySet()) {
            if (env.containsKey(name)) {
                throw job.get("env").get(name).invalid("is also in secretEnv");
            }
        }
        return new JobSpec(
                Kind.valueOf(kind.toUpperCase(Locale.ROOT)),
                job.get("name").optional(name -> name.line(500)).orElse(null),
                job.get("labels").entries(MOST_LABELS, LABEL, "up to 100 letters, digits and _./-", v -> v.line(500)),
                command(job.get("command")),
                env,
                List.copyOf(secrets.keySet()),
                job.get("resources").optional(ResourceListReader::read).orElse(List.of()),
                container(job),
                patience(job));
    }

    private List<Text> command(Field field) {
        field.require(
                field.json().isArray() && !field.json().isEmpty(),
                "a list of the program and its arguments, such as [\"sh\", \"-c\", \"echo hi\"]");
        List<Field> items = field.items(MOST_ARGUMENTS);
        List<Text> command = items.stream().map(this::value).toList();
        items.getFirst().require(!command.getFirst().equals(Text.literal("")), "the name of a program");
        return command;
    }

    private Text value(Field field) {
        List<Part> parts = field.json().has("join")
                ? field.only(List.of("join")).get("join").items(100).stream()
                        .map(this::part)
                        .toList()
                : List.of(part(field));
        long bytes = parts.stream()
                .map(part -> part.source() == Source.SECRET ? secrets.get(part.value()) : part.value())
                .mapToLong(text -> Objects.requireNonNull(text).getBytes(UTF_8).length)
                .sum();
        field.require(bytes <= VALUE_BYTES, "at most " + VALUE_BYTES + " bytes long");
        totalBytes += bytes;
        totalParts += parts.size();
        if (totalBytes > TOTAL_BYTES || totalParts > TOTAL_PARTS) {
            throw field.invalid("takes command and env together past 1 MiB or " + TOTAL_PARTS + " parts");
        }
        return new Text(parts);
    }

    private Part part(Field field) {
        if (!field.json().isObject()) {
            return new Part(Source.LITERAL, field.text(VALUE_BYTES));
        }
        field.only(List.of("ref", "secret", "join"));
        field.require(field.json().size() == 1 && !field.json().has("join"), "a string, or have one of ref and secret");
        if (field.json().has("ref")) {
            return new Part(Source.REFERENCE, field.get("ref").oneOf(Text.REFERENCES));
        }
        String name = field.get("secret").text(255);
        field.get("secret").require(secrets.containsKey(name), "a name in secretEnv");
        return new Part(Source.SECRET, name);
    }

    private static Container container(Field job) {
        return new Container(
                job.get("queue")
                        .optional(queue -> queue.matching(QUEUE, "letters, digits and _.@-"))
                        .orElse("default"),
                job.get("priority")
                        .optional(field -> field.integer(0, Integer.MAX_VALUE))
                        .orElse(0),
                job.get("memory").optional(JobRequestReader::megabytes).orElse(DEFAULT_MEMORY_MB),
                job.get("vcores").optional(field -> field.integer(1, 1024)).orElse(1));
    }

    private static int megabytes(Field field) {
        String rule = "from 1m to 16384g, such as 512m, 2g or a number of megabytes";
        Matcher size = MEMORY.matcher(field.json().asText());
        field.require(size.matches(), rule);
        double megabytes = Double.parseDouble(size.group(1)) * ("g".equalsIgnoreCase(size.group(2)) ? 1024 : 1);
        field.require(megabytes >= 1 && megabytes <= 1 << 24, rule);
        return (int) Math.ceil(megabytes);
    }

    private static Patience patience(Field job) {
        return new Patience(
                job.get("retries").optional(field -> field.integer(0, 100)).orElse(0),
                job.get("retryBackoff").optional(Field::duration).orElse(DEFAULT_BACKOFF),
                job.get("queueTimeout").optional(JobRequestReader::timeout).orElse(null),
                job.get("runTimeout").optional(JobRequestReader::timeout).orElse(null));
    }

    private static Duration timeout(Field field) {
        Duration timeout = field.duration();
        field.require(timeout.isPositive(), "above zero; leave it out for no limit");
        return timeout;
    }
}
