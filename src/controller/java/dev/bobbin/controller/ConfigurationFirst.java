package dev.bobbin.controller;

import java.io.File;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import org.jspecify.annotations.Nullable;

/**
 * Finds the cluster's configuration before the samples in Hadoop's test jars. The folder cannot simply lead the
 * classpath, since Java makes no class data archive then.
 */
final class ConfigurationFirst extends URLClassLoader {
    ConfigurationFirst(String folder) throws MalformedURLException {
        super(new URL[] {new File(folder).toURI().toURL()}, ConfigurationFirst.class.getClassLoader());
    }

    @Override
    public @Nullable URL getResource(String name) {
        URL configured = findResource(name);
        return configured != null ? configured : super.getResource(name);
    }
}
