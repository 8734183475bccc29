package dev.bobbin.controller.mapreduce;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The client's command line: pairs of a flag and a value, then {@code --} and the program's own arguments. */
final class ClientOptions {
    final String[] programArguments;
    private final Map<String, List<String>> values = new HashMap<>();

    ClientOptions(String[] arguments) {
        int next = 0;
        for (; !arguments[next].equals("--"); next += 2) {
            values.computeIfAbsent(arguments[next], flag -> new ArrayList<>()).add(arguments[next + 1]);
        }
        programArguments = Arrays.copyOfRange(arguments, next + 1, arguments.length);
    }

    List<String> all(String flag) {
        return values.getOrDefault(flag, Collections.emptyList());
    }

    Optional<String> one(String flag) {
        return all(flag).stream().findFirst();
    }

    boolean hostsMaster() {
        return all("--master").contains("here");
    }
}
