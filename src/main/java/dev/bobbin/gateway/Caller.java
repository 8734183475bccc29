package dev.bobbin.gateway;

import java.util.regex.Pattern;

/** An authenticated user. An admin sees and controls everyone's jobs. */
public record Caller(String user, boolean admin) {
    /** A user's name goes into blob names, URIs and the NodeManager's launch script. */
    public static final Pattern USER_NAME = Pattern.compile("[A-Za-z0-9]([A-Za-z0-9._@-]{0,62}[A-Za-z0-9])?");

    boolean maySee(String owner) {
        return admin || user.equals(owner);
    }
}
