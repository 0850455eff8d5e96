package com.sillysoft.lux;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.Closeable;
import java.io.IOException;
import java.io.Writer;
import java.util.List;

/** The engine's process, which serves every game of a run. */
final class Engine implements Closeable {
    private final Writer requests;
    private final BufferedReader replies;

    Engine(List<String> command) throws IOException {
        Process process =
                new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
        requests = process.outputWriter(UTF_8);
        replies = process.inputReader(UTF_8);
    }

    String ask(String request) throws IOException {
        requests.append(request).append('\n').flush();
        String reply = replies.readLine();
        if (reply == null) throw new IOException("the engine stopped without a reply");
        return reply;
    }

    /** The engine exits at the end of its input. */
    @Override
    public void close() throws IOException {
        requests.close();
    }
}
