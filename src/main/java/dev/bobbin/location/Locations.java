package dev.bobbin.location;

/** Opens a user's data, with no more rights than that user has. */
public interface Locations {
    enum Access {
        READ,
        WRITE
    }

    /** Makes no call. Throws {@link Denied}. */
    Tree open(String user, Address address, Access access);
}
