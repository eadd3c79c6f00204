package dev.lru.testing;

import static org.junit.jupiter.api.Assumptions.abort;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.util.FileSystemUtils;

/** One real PostgreSQL for the test JVM. It starts on first use, on a free loopback port, and stops at exit. */
public final class Postgres {

    private static final String HOST = "127.0.0.1";
    private static final boolean ROOT = "root".equals(System.getProperty("user.name"));

    private static Postgres running;

    private final Path programs;
    private final Path directory;
    private final int port;
    private int databases;

    private Postgres(Path programs) throws IOException {
        this.programs = programs;
        this.directory = Files.createTempDirectory("lru-postgres");
        if (ROOT) {
            Files.setOwner(
                    directory,
                    FileSystems.getDefault().getUserPrincipalLookupService().lookupPrincipalByName("nobody"));
        }
        run("initdb", "--pgdata=data", "--username=test", "--auth=trust", "--no-sync", "--locale=C", "--encoding=UTF8");
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getByName(HOST))) {
            this.port = free.getLocalPort();
        }
        String options = "-F -h " + HOST + " -p " + port + " -k '' -c synchronous_commit=off -c max_connections=200";
        run("pg_ctl", "start", "--wait", "--pgdata=data", "--log=server.log", "--options=" + options);
        Runtime.getRuntime().addShutdownHook(new Thread(this::stop));
    }

    /**
     * Creates an empty database, and returns its JDBC URL, which includes the user. Skips the calling test where
     * PostgreSQL is not installed.
     */
    public static synchronized String newDatabase() {
        try {
            if (running == null) {
                running = new Postgres(findPrograms());
            }
            return running.createDatabase();
        } catch (IOException | SQLException failure) {
            throw new IllegalStateException("PostgreSQL did not start", failure);
        }
    }

    private String createDatabase() throws SQLException {
        String name = "test" + ++databases;
        try (Connection connection = DriverManager.getConnection(url("postgres"));
                Statement statement = connection.createStatement()) {
            statement.execute("create database " + name);
        }
        return url(name);
    }

    private String url(String database) {
        return "jdbc:postgresql://" + HOST + ":" + port + "/" + database + "?user=test";
    }

    private static Path findPrograms() throws IOException {
        List<Path> places = new ArrayList<>(Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .map(Path::of)
                .toList());
        Path debian = Path.of("/usr/lib/postgresql");
        if (Files.isDirectory(debian)) {
            try (Stream<Path> versions = Files.list(debian)) {
                versions.sorted(Comparator.reverseOrder()).forEach(version -> places.add(version.resolve("bin")));
            }
        }
        for (Path place : places) {
            if (Files.isExecutable(place.resolve("initdb"))) {
                return place.resolve("initdb").toRealPath().getParent();
            }
        }
        return abort("This test needs PostgreSQL: initdb is neither on the PATH nor under " + debian);
    }

    private void run(String program, String... arguments) throws IOException {
        // PostgreSQL refuses to run as root.
        List<String> command = new ArrayList<>(ROOT ? List.of("runuser", "--user", "nobody", "--") : List.of());
        command.add(programs.resolve(program).toString());
        command.addAll(List.of(arguments));
        Process process = new ProcessBuilder(command)
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        if (process.onExit().join().exitValue() != 0) {
            throw new IOException(program + " failed in " + directory + ":\n" + output);
        }
    }

    private void stop() {
        try {
            run("pg_ctl", "stop", "--mode=immediate", "--pgdata=data");
            FileSystemUtils.deleteRecursively(directory);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
