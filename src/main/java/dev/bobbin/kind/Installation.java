package dev.bobbin.kind;

import java.util.Optional;

/**
 * Where the operator says that a tool is.
 *
 * @param home a folder on the nodes or, with an archive, in that archive
 * @param archive a cluster URI
 */
public record Installation(Optional<String> home, Optional<String> archive) {
    public static final Installation USUAL = new Installation(Optional.empty(), Optional.empty());
}
