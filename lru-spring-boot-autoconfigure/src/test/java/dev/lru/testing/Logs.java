package dev.lru.testing;

import java.util.List;
import org.springframework.boot.test.system.CapturedOutput;

/** Reads what a test captured, which includes whatever other threads of the JVM printed meanwhile. */
public final class Logs {

    private Logs() {}

    /** Leaves out Logback's own status lines and the connection pools, whose threads log at any time. */
    public static List<String> warnings(CapturedOutput output) {
        return output.getAll()
                .lines()
                .filter(line -> line.contains(" WARN ") && !line.contains(".hikari."))
                .toList();
    }
}
