package dev.bobbin.storage;

/** Storage failed or did not answer in time. The message is fit to show to a caller. */
public final class StorageException extends RuntimeException {
    public StorageException(String message) {
        super(message);
    }

    public StorageException(String message, Throwable cause) {
        super(message, cause);
    }
}
