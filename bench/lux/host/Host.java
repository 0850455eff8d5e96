package com.sillysoft.lux;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sillysoft.lux.Referee.Phase;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;

/**
 * Plays a run for run.py: the board comes on standard input, the engine's command (if it plays) as
 * the arguments, and each game's result goes to standard output as a line of JSON.
 */
public final class Host {
    private final Options options;
    private final List<String[]> board;
    /** Null when a Lux bot has the measured seat. */
    private final Engine engine;

    private Host(Options options, List<String[]> board, Engine engine) {
        this.options = options;
        this.board = board;
        this.engine = engine;
    }

    public static void main(String[] command) throws ReflectiveOperationException {
        PrintStream results = System.out;
        System.setOut(new PrintStream(OutputStream.nullOutputStream())); // the bots chatter
        Options options = Options.fromProperties();
        try (Engine engine = command.length == 0 ? null : new Engine(List.of(command))) {
            String table = new String(System.in.readAllBytes(), UTF_8);
            Host host = new Host(options, table.lines().map(row -> row.split("\t")).toList(), engine);
            SplittableRandom seeds = new SplittableRandom(options.seed());
            for (int game = 0; game < options.games() && !results.checkError(); game++) {
                results.println(host.play(game, new Random(seeds.nextLong())));
            }
        } catch (IOException fault) {
            System.err.println(fault);
            System.exit(1);
        }
    }

    private String play(int game, Random random) throws IOException, ReflectiveOperationException {
        List<String> bots = new ArrayList<>(options.opponents());
        bots.add(0, options.measured());
        int measured = game % bots.size();
        Collections.rotate(bots, measured);
        Referee referee = new Referee(
                new World(board), bots.size(), options.flatCards(), options.randomArmies(), random);
        if (options.recordPrefix() != null) referee.record = new GameRecord(referee, bots);

        List<Seat> seats = new ArrayList<>();
        for (int player = 0; player < bots.size(); player++) {
            seats.add(player == measured && engine != null
                    ? new EngineSeat(referee, engine, options)
                    : new LuxSeat(referee, player, LuxBots.create(bots.get(player), random)));
        }
        while (referee.phase != Phase.OVER) seats.get(referee.mover).play();

        if (options.recordPrefix() != null) {
            referee.record.save(Path.of(options.recordPrefix() + "%05d.jsonl".formatted(game)));
        }
        return result(referee, measured, seats);
    }

    private static String result(Referee referee, int measured, List<Seat> seats) {
        int decisions = 0;
        int crashes = 0;
        for (Seat seat : seats) {
            if (seat instanceof EngineSeat ours) decisions += ours.decisions;
            if (seat instanceof LuxSeat theirs) crashes += theirs.crashes;
        }
        return "{\"seat\":" + measured
                + ",\"winner\":" + (referee.winner == Referee.NOBODY ? "null" : referee.winner)
                + ",\"decisions\":" + decisions + ",\"bot_crashes\":" + crashes + "}";
    }
}
