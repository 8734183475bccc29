package dev.bobbin.location;

import dev.bobbin.protocol.Sha256;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/** A file system, where a file is written as a draft and then renamed. */
abstract class RenamingTree implements Tree {
    private static final String DRAFTS = "_bobbin/drafts";

    /** With any folders that it needs. */
    abstract void write(String file, byte[] content);

    /** False if the draft is gone, or the name is taken. Makes the folder. */
    abstract boolean rename(String draft, String file);

    /** False if the draft is gone. Makes the folder. */
    abstract boolean renameOver(String draft, String file);

    @Override
    public boolean create(String file, byte[] content) {
        return withDraft(file, content, draft -> rename(draft, file));
    }

    @Override
    public boolean replace(String file, byte[] content, BooleanSupplier stillWanted) {
        return withDraft(file, content, draft -> {
            if (!stillWanted.getAsBoolean()) {
                return false;
            }
            // Without its draft, a writer that has stalled can rename nothing.
            files(DRAFTS).stream()
                    .map(other -> Tree.join(DRAFTS, other.name()))
                    .filter(other -> other.startsWith(draftsOf(file)) && !other.equals(draft))
                    .forEach(this::delete);
            return renameOver(draft, file);
        });
    }

    private boolean withDraft(String file, byte[] content, Predicate<String> publish) {
        String draft = draftsOf(file) + UUID.randomUUID();
        write(draft, content);
        try {
            return publish.test(draft);
        } finally {
            delete(draft);
        }
    }

    private static String draftsOf(String file) {
        return DRAFTS + "/" + Sha256.of(file).substring(0, 16) + ".";
    }
}
