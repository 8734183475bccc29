package dev.bobbin.gateway;

import java.util.Set;
import java.util.regex.Pattern;

/**
 * An authenticated user. An admin sees and controls everyone's jobs.
 *
 * @param actsFor the users in whose name this one may submit, and whose jobs it sees and controls
 */
public record Caller(String user, boolean admin, Set<String> actsFor) {
    /** A user's name goes into blob names, URIs and the NodeManager's launch script. */
    public static final Pattern USER_NAME = Pattern.compile("[A-Za-z0-9]([A-Za-z0-9._@-]{0,62}[A-Za-z0-9])?");

    public static final String ANYONE = "*";

    public Caller(String user, boolean admin) {
        this(user, admin, Set.of());
    }

    public boolean mayActFor(String other) {
        return user.equals(other) || actsFor.contains(other) || actsFor.contains(ANYONE);
    }

    boolean maySee(String owner) {
        return admin || mayActFor(owner);
    }
}
