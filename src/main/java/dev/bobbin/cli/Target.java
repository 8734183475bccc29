package dev.bobbin.cli;

import dev.bobbin.api.Field;
import dev.bobbin.client.Bobbin;
import dev.bobbin.client.Job;
import dev.bobbin.client.State;
import dev.bobbin.client.Tracked;
import dev.bobbin.server.Settings;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The gateway that a command talks to: one elsewhere, or else one that is started in this process. */
@RegisterForReflection
final class Target {
    private static final Duration LAUNCH_PATIENCE = Duration.ofSeconds(10);

    @Option(names = "--url", paramLabel = "URL", description = "A gateway, with BOBBIN_TOKEN. Default: BOBBIN_URL.")
    @Nullable
    String url;

    @Option(names = "--profile", paramLabel = "NAME", description = "A named gateway. Default: BOBBIN_PROFILE.")
    @Nullable
    String profileName;

    @Mixin
    GatewayOptions options = new GatewayOptions();

    /** Empty for a gateway in this process. */
    Optional<Profile> profile() {
        if (url != null && profileName != null) {
            throw new CliException("Give --url or --profile, not both");
        }
        if (url != null) {
            return Optional.of(Profile.of(Field.parameter("--url", url)));
        }
        if (profileName != null) {
            return Optional.of(Profiles.load().named(profileName));
        }
        if (options.data != null || options.config != null) {
            return Optional.empty();
        }
        return variable("BOBBIN_URL")
                .map(address -> Profile.of(Field.parameter("BOBBIN_URL", address)))
                .or(() -> {
                    Profiles profiles = Profiles.load();
                    return variable("BOBBIN_PROFILE").or(profiles::defaultName).map(profiles::named);
                });
    }

    boolean isOnThisMachine() {
        return profile().map(Profile::isLoopback).orElse(true);
    }

    int call(ToIntFunction<Bobbin> work) {
        return configure(
                client -> work.applyAsInt(client.onUpload(new UploadProgress()).build()));
    }

    int configure(ToIntFunction<Bobbin.Builder> work) {
        Optional<Profile> profile = profile();
        if (profile.isPresent()) {
            return work.applyAsInt(
                    profile.get().client(Objects.requireNonNullElseGet(options.data, Settings::defaultData)));
        }
        if (!Terminal.isLinux() && options.config == null) {
            throw new CliException("The embedded default needs Linux. Name a gateway with --url or a profile");
        }
        options.apply();
        return OwnGateway.startFor(work);
    }

    /** Before the command ends: a gateway in this process sees a launch or a cancel through, and says what is left. */
    void leave(Bobbin bobbin, Tracked work) {
        if (profile().isPresent()) {
            return;
        }
        Tracked latest =
                work.state() == State.CANCELLING ? Sort.await(bobbin, work.id(), CancelCommand.PATIENCE) : work;
        Instant deadline = Instant.now().plus(LAUNCH_PATIENCE);
        while (latest instanceof Job job
                && job.state() == State.READY
                && Instant.now().isBefore(deadline)) {
            latest = bobbin.jobs().awaitChange(job, Duration.ofSeconds(1));
        }
        if (!latest.isFinal() && (latest.state() == State.READY || !(latest instanceof Job))) {
            Terminal.remark("it moves on only while a gateway is up, such as that of: bobbin wait " + work.id());
        }
    }

    static Optional<String> variable(String name) {
        return Optional.ofNullable(System.getenv(name)).filter(value -> !value.isBlank());
    }
}
