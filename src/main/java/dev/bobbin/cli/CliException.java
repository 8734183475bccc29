package dev.bobbin.cli;

/** A failure that the user can act on, shown without a stack trace. */
final class CliException extends RuntimeException {
    CliException(String message) {
        super(message);
    }
}
