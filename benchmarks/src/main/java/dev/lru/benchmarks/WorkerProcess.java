package dev.lru.benchmarks;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.List;

/** A running {@link Worker}, which is idle until it is asked for a cell. */
final class WorkerProcess {

    private final Process process;
    private final Writer requests;
    private final BufferedReader replies;

    /** Starts a JVM as JMH would fork one, and waits until it is ready. */
    WorkerProcess(Jvm jvm, Provider provider, Path scores, Arguments arguments, List<String> words) throws IOException {
        List<String> command = jvm.command();
        command.addAll(arguments.jmh().getJvmArgs().orElse(List.of()));
        if (arguments.jfr().isPresent()) {
            command.addAll(List.of("-XX:+UnlockDiagnosticVMOptions", "-XX:+DebugNonSafepoints"));
        }
        command.addAll(List.of(Worker.class.getName(), provider.name(), scores.toString()));
        command.addAll(words);
        process = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        requests = process.outputWriter();
        replies = process.inputReader();
        awaitIdle();
    }

    void measure(Cell cell) throws IOException {
        requests.write(cell.name() + "\n");
        requests.flush();
        awaitIdle();
    }

    /** Returns whether every measurement succeeded. */
    boolean finish() throws IOException, InterruptedException {
        requests.close();
        return process.waitFor() == 0;
    }

    private void awaitIdle() throws IOException {
        for (String line = replies.readLine(); !Worker.IDLE.equals(line); line = replies.readLine()) {
            if (line == null) {
                throw new IOException("A benchmark JVM ended early; its error is above");
            }
            System.err.println(line);
        }
    }
}
