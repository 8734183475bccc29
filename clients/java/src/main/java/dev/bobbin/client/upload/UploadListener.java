package dev.bobbin.client.upload;

/** Is told how an upload goes, from any thread. It is not called if the gateway has everything. */
@FunctionalInterface
public interface UploadListener {
    /** Both count bytes, of the files that the gateway lacks. */
    void progress(long sent, long total);
}
