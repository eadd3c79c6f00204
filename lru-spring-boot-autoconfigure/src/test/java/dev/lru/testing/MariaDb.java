package dev.lru.testing;

import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.abort;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.util.FileSystemUtils;

/** One real MariaDB for the test JVM. It starts on first use, on a free loopback port, and stops at exit. */
public final class MariaDb {

    private static final String HOST = "127.0.0.1";

    private static MariaDb running;

    private final Path directory;
    private final int port;
    private final Process server;
    private int databases;

    private MariaDb(Path program) throws IOException {
        this.directory = Files.createTempDirectory("lru-mariadb");
        Path log = directory.resolve("server.log");
        // Users and stored routines need the system database.
        Process install = command("mariadb-install-db", "--skip-test-db", "--auth-root-authentication-method=normal")
                .start();
        String output = new String(install.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        if (install.onExit().join().exitValue() != 0) {
            throw new IOException(output);
        }
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getByName(HOST))) {
            this.port = free.getLocalPort();
        }
        this.server = command(
                        program.toString(),
                        "--socket=" + directory.resolve("socket"),
                        "--bind-address=" + HOST,
                        "--port=" + port)
                .redirectOutput(log.toFile())
                .start();
        Runtime.getRuntime().addShutdownHook(new Thread(this::stop));
        await().atMost(Duration.ofMinutes(1))
                .until(() -> !server.isAlive() || Files.readString(log).contains("ready for connections"));
        if (!server.isAlive()) {
            throw new IOException(Files.readString(log));
        }
    }

    /**
     * Creates an empty database, and returns its JDBC URL, which includes the user. Skips the calling test where
     * MariaDB is not installed.
     */
    public static synchronized String newDatabase() {
        try {
            if (running == null) {
                running = new MariaDb(findProgram());
            }
            return running.createDatabase();
        } catch (IOException | SQLException failure) {
            throw new IllegalStateException("MariaDB did not start", failure);
        }
    }

    private ProcessBuilder command(String program, String... options) {
        List<String> command = new ArrayList<>(List.of(
                program,
                "--no-defaults",
                "--user=" + System.getProperty("user.name"),
                "--datadir=" + directory,
                // A server that starts deletes every temporary table in this place, another test JVM's too.
                "--tmpdir=" + directory,
                "--innodb-log-file-size=8M",
                "--innodb-flush-log-at-trx-commit=0"));
        command.addAll(List.of(options));
        return new ProcessBuilder(command).redirectErrorStream(true);
    }

    private String createDatabase() throws SQLException {
        String name = "test" + ++databases;
        try (Connection connection = DriverManager.getConnection(url(""));
                Statement statement = connection.createStatement()) {
            statement.execute("create database " + name);
        }
        return url(name);
    }

    private String url(String database) {
        return "jdbc:mariadb://" + HOST + ":" + port + "/" + database + "?user=root";
    }

    private static Path findProgram() {
        return Stream.concat(Stream.of(System.getenv("PATH").split(File.pathSeparator)), Stream.of("/usr/sbin"))
                .map(place -> Path.of(place, "mariadbd"))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseGet(() -> abort("This test needs MariaDB: mariadbd is neither on the PATH nor in /usr/sbin"));
    }

    private void stop() {
        server.destroyForcibly().onExit().join();
        FileSystemUtils.deleteRecursively(directory.toFile());
    }
}
