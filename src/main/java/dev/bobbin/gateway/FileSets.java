package dev.bobbin.gateway;

import dev.bobbin.gateway.Refusal.Code;
import dev.bobbin.job.StagedFile;
import dev.bobbin.protocol.FileList;
import dev.bobbin.protocol.Sha256;
import dev.bobbin.storage.BlobStore;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Many uploads as one resource, whose blob is a {@link FileList}. The resource is made only once all its files are there,
 * so a set that has not changed costs one read.
 */
public final class FileSets {
    private final Resources resources;
    private final BlobStore staging;

    FileSets(Resources resources, BlobStore staging) {
        this.resources = resources;
        this.staging = staging;
    }

    public record Member(String name, String sha256, boolean executable) {}

    /** Either the set's hash, or those of the files to upload first. */
    public record Answer(@Nullable String sha256, List<String> missing) {}

    public Answer make(String user, List<Member> members) {
        List<Member> sorted =
                members.stream().sorted(Comparator.comparing(Member::name)).toList();
        String hash = identify(sorted);
        if (resources.file(user, hash).isPresent()) {
            return new Answer(hash, List.of());
        }
        List<String> hashes = sorted.stream().map(Member::sha256).distinct().toList();
        Map<String, StagedFile> files = resources.files(user, hashes);
        if (files.size() < hashes.size()) {
            return new Answer(
                    null, hashes.stream().filter(one -> !files.containsKey(one)).toList());
        }
        byte[] list = FileList.write(sorted.stream()
                .map(member -> entry(member, Objects.requireNonNull(files.get(member.sha256()))))
                .toList());
        String path = Resources.name(user, hash) + "/" + FileList.fileName(list);
        resources.register(user, hash, Resources.stageOnce(staging, path, list));
        return new Answer(hash, List.of());
    }

    /** The digest is read backwards, so that nobody can upload a file that has a set's hash. */
    private static String identify(List<Member> sorted) {
        MessageDigest digest = Sha256.newDigest();
        for (Member member : sorted) {
            String line = member.name() + "\t" + member.sha256() + "\t" + member.executable() + "\n";
            digest.update(line.getBytes(StandardCharsets.UTF_8));
        }
        return new StringBuilder(Sha256.hex(digest.digest())).reverse().toString();
    }

    private static FileList.Entry entry(Member member, StagedFile file) {
        if (FileList.hashIn(file.path()).isPresent()) {
            throw new Refusal(Code.UNSUPPORTED, "files: '" + member.name() + "' is a file set; list its files instead");
        }
        String blob = file.path().substring(file.path().lastIndexOf('/') + 1);
        return new FileList.Entry(
                member.name(), member.sha256(), member.executable(), "../" + member.sha256() + "/" + blob);
    }
}
