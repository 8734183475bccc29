package dev.bobbin.client;

import java.io.IOException;

/** No whole answer came, however often the call was tried. It may have taken effect. */
public final class ConnectionException extends BobbinException {
    ConnectionException(String message, IOException cause) {
        super(message, cause);
    }
}
