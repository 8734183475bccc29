package dev.bobbin.client;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;

/** An incremental run. */
public final class Run extends Tracked {
    Run(JsonNode json) {
        super(json);
    }

    public String user() {
        return text("user");
    }

    public long revision() {
        return number("revision");
    }

    /** The committed folder. */
    public Optional<String> output() {
        return optional("output");
    }

    public List<Pass> passes() {
        return list("passes", Pass::new);
    }

    /** One job, over some of the days. */
    public static final class Pass extends View {
        private Pass(JsonNode json) {
            super(json);
        }

        public int number() {
            return (int) number("number");
        }

        public String jobId() {
            return text("job");
        }

        /** Such as {@code running}, {@code committed} or {@code failed}. */
        public String state() {
            return text("state");
        }

        public LocalDate startDate() {
            return date("startDate");
        }

        public LocalDate endDate() {
            return date("endDate");
        }

        public long bytesToRead() {
            return number("bytesToRead");
        }
    }
}
