package dev.bobbin.client;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Which jobs to list. Each method gives a narrower filter. */
public final class JobFilter {
    private final List<Map.Entry<String, Object>> parameters;

    private JobFilter(List<Map.Entry<String, Object>> parameters) {
        this.parameters = parameters;
    }

    public static JobFilter all() {
        return new JobFilter(List.of());
    }

    /** Jobs in this state, or in another that is given so. */
    public JobFilter state(State state) {
        return with("state", state);
    }

    public JobFilter label(String name, String value) {
        return with("label", name + "=" + value);
    }

    /** The job of this idempotency key, and its retries. */
    public JobFilter key(String key) {
        return with("key", key);
    }

    /** For an admin, or that user's proxy. */
    public JobFilter user(String user) {
        return with("user", user);
    }

    public JobFilter pageSize(int jobs) {
        return with("limit", jobs);
    }

    private JobFilter with(String name, Object value) {
        List<Map.Entry<String, Object>> more = new ArrayList<>(parameters);
        more.add(Map.entry(name, value));
        return new JobFilter(more);
    }

    Call on(Call call) {
        parameters.forEach(parameter -> call.query(parameter.getKey(), parameter.getValue()));
        return call;
    }
}
