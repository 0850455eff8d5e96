package com.sillysoft.lux;

import java.io.IOException;

/** Forwards each decision to the engine. Anything but a legal move ends the run. */
final class EngineSeat implements Seat {
    int decisions;
    private final Referee referee;
    private final Engine engine;
    private final Options options;

    EngineSeat(Referee referee, Engine engine, Options options) {
        this.referee = referee;
        this.engine = engine;
        this.options = options;
    }

    @Override
    public void play() throws IOException {
        String position = Json.position(referee, options.fortify());
        String request = "{" + options.limits() + ",\"position\":" + position + "}";
        String reply = "(none)";
        try {
            reply = engine.ask(request);
            apply(new Reply(reply));
        } catch (IllegalMove | IOException fault) {
            throw new IOException(fault.getMessage() + "\nrequest: " + request + "\nreply: " + reply);
        }
        decisions++;
    }

    private void apply(Reply move) {
        switch (move.text("type")) {
            case "trade" -> referee.trade(move.cards().stream().map(this::card).toList());
            case "place" -> referee.place(country(move, "territory"), move.number("armies"));
            case "attack" -> referee.attack(country(move, "from"), country(move, "to"), move.stopAt());
            case "occupy" -> referee.occupy(move.number("armies"));
            case "end_attack" -> referee.endAttack();
            case "fortify" -> {
                referee.fortify(country(move, "from"), country(move, "to"), move.number("armies"));
                if (options.fortify().equals("adjacent")) referee.endTurn();
            }
            case "end_turn" -> referee.endTurn();
            default -> throw new IllegalMove("unknown type of move");
        }
    }

    private Country country(Reply move, String key) {
        return referee.world.named(move.text(key));
    }

    private Card card(String spelling) {
        return referee.cards.find(referee.mover, spelling);
    }
}
