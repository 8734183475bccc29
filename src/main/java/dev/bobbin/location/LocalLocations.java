package dev.bobbin.location;

/** The data of the embedded default, where any user's job could read and write all that the gateway can. */
public final class LocalLocations implements Locations {
    @Override
    public Tree open(String user, Address address, Access access) {
        if (!address.scheme().matches("(file)?") || !address.authority().isEmpty()) {
            throw Denied.unsupported(address.path("") + " is not a local folder, and bobbin.yarn.urls is not set.");
        }
        return new LocalTree(address);
    }
}
