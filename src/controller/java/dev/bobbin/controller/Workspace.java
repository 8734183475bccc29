package dev.bobbin.controller;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.controller.Descriptor.Resource;
import dev.bobbin.controller.Storage.FileInfo;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The user's working folder, with each resource under the user's name for it. */
final class Workspace {
    final Path folder;
    /** One line per resource: name, type, URI, size and timestamp, separated by tabs. */
    final Path resourceList;

    private final Path container;
    private final Storage storage;

    Workspace(Path container, Storage storage) {
        this.container = container;
        this.storage = storage;
        folder = container.resolve("work");
        resourceList = container.resolve("resources.tsv");
    }

    void fill(List<Resource> resources) throws IOException, InterruptedException {
        Files.createDirectories(folder);
        StringBuilder list = new StringBuilder();
        for (Resource resource : resources) {
            try {
                FileInfo info = resource.info.isPresent()
                        ? resource.info.get()
                        : storage.info(resource.uri).orElseThrow(() -> new FileNotFoundException("no such file"));
                place(resource);
                String type = resource.archive ? "archive" : "file";
                list.append(resource.name + '\t' + type + '\t' + resource.uri + '\t')
                        .append(info.size + "\t" + info.timestamp + '\n');
            } catch (IOException | RuntimeException e) {
                throw new IOException(
                        "Resource '" + resource.name + "' could not be had from " + resource.uri + ": "
                                + e.getMessage(),
                        e);
            }
        }
        Files.write(resourceList, list.toString().getBytes(UTF_8));
    }

    private void place(Resource resource) throws IOException, InterruptedException {
        Path target = folder.resolve(resource.name);
        Files.createDirectories(target.getParent());
        if (resource.localName.isPresent()) {
            Files.createSymbolicLink(target, container.resolve(resource.localName.get()));
            return;
        }
        Path download = resource.archive ? container.resolve("archive.download") : target;
        try (InputStream in = storage.open(resource.uri)) {
            Files.copy(in, download);
        }
        if (resource.archive) {
            Archives.unpack(download, resource.uri.getPath(), target);
            Files.delete(download);
        } else {
            Archives.makeExecutable(target);
        }
    }
}
