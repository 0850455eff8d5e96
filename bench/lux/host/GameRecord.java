package com.sillysoft.lux;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** A game in searchrisk's record format: the start, then a line a move with what chance gave. */
final class GameRecord {
    /** For games that nobody asked to keep. */
    static final GameRecord DISCARD = new GameRecord();

    private final List<String> lines = new ArrayList<>();

    private GameRecord() {}

    GameRecord(Referee start, List<String> bots) {
        StringJoiner seats = new StringJoiner(",", "{", "}");
        for (int player = 0; player < bots.size(); player++) {
            seats.add("\"" + Json.PLAYERS.get(player) + "\":\"" + bots.get(player) + "\"");
        }
        lines.add("{\"format\":\"searchrisk-game\",\"version\":1,\"seats\":" + seats
                + ",\"position\":" + Json.position(start, "one_step") + "}");
    }

    void trade(Cards cards, List<Card> set) {
        add("trade", ",\"cards\":" + Json.cards(cards, set), "");
    }

    void place(Country on, int armies) {
        add("place", ",\"territory\":\"" + on.name + "\",\"armies\":" + armies, "");
    }

    /** Call it after the dice and before the occupation. */
    void attack(Country from, Country to, int stopAt) {
        add("attack", "," + Json.route(from, to) + (stopAt > 1 ? ",\"stop_at\":" + stopAt : ""),
                ",\"result\":{\"from\":" + from.armies + ",\"to\":" + to.armies + "}");
    }

    void occupy(int armies) {
        add("occupy", ",\"armies\":" + armies, "");
    }

    void endAttack() {
        add("end_attack", "", "");
    }

    void fortify(Country from, Country to, int armies) {
        add("fortify", "," + Json.route(from, to) + ",\"armies\":" + armies, "");
    }

    void endTurn(Cards cards, Card drawn) {
        add("end_turn", "", drawn == null ? "" : ",\"card\":\"" + cards.spell(drawn) + "\"");
    }

    private void add(String type, String fields, String chance) {
        if (this == DISCARD) return;
        lines.add("{\"move\":{\"type\":\"" + type + "\"" + fields + "}" + chance + "}");
    }

    /** The file appears whole or not at all, and never replaces another. */
    void save(Path file) throws IOException {
        Path draft = file.resolveSibling(file.getFileName() + "." + ProcessHandle.current().pid());
        try {
            Files.move(Files.write(draft, lines), file);
        } finally {
            Files.deleteIfExists(draft);
        }
    }
}
