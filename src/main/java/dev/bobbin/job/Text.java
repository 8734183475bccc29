package dev.bobbin.job;

import java.util.List;

/** An argument or environment value: parts that the controller joins on the node, and never expands. */
public record Text(List<Part> parts) {
    /** What a {@link Source#REFERENCE} can name. */
    public static final List<String> REFERENCES = List.of("java", "hadoopClasspath", "logDir");

    public static Text literal(String text) {
        return of(Source.LITERAL, text);
    }

    public static Text of(Source source, String value) {
        return new Text(List.of(new Part(source, value)));
    }

    /** The value is the text itself, the name of a reference, or the name of a secret. */
    public record Part(Source source, String value) {}

    public enum Source {
        LITERAL,
        REFERENCE,
        SECRET
    }
}
