package dev.bobbin.api;

import java.time.Duration;
import java.util.Map;
import java.util.Set;

/**
 * The operator's choices for the WebHCat and Livy interfaces.
 *
 * @param proxyUsers for each proxy, the users for whom it may act
 * @param listWindow how many of the newest jobs a list covers
 * @param versions what to report for a module of the cluster
 */
public record Compatibility(
        Map<String, Set<String>> proxyUsers,
        int listWindow,
        boolean listDescending,
        boolean busyAs429,
        Map<String, String> versions,
        Duration livyPatience) {}
