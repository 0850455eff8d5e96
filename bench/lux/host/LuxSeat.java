package com.sillysoft.lux;

import com.sillysoft.lux.Referee.Conquest;
import com.sillysoft.lux.Referee.Phase;
import com.sillysoft.lux.agent.LuxAgent;
import java.util.List;

/** Leads a Lux bot through its turn, and does for it whatever the rules demand and it leaves out. */
final class LuxSeat implements Seat {
    /** Unwinds the winner's attack loop, which would otherwise run on without an enemy. */
    private static final class GameOver extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    /** Exceptions that the bot threw. Each cuts one phase short. */
    int crashes;
    private final Referee referee;
    private final int player;
    private final LuxAgent bot;

    LuxSeat(Referee referee, int player, LuxAgent bot) {
        this.referee = referee;
        this.player = player;
        this.bot = bot;
        bot.setPrefs(player, new Board(referee, player, this::afterConquest));
    }

    @Override
    public void play() {
        if (referee.phase == Phase.SETUP) {
            guard(() -> bot.placeInitialArmies(referee.toPlace));
            placeLeftovers(Phase.SETUP);
            return;
        }
        try {
            tradeAndPlace();
            guard(bot::attackPhase);
        } catch (GameOver over) {
            return;
        }
        referee.endAttack();
        guard(bot::fortifyPhase);
        referee.endTurn();
    }

    private void tradeAndPlace() {
        guard(() -> bot.cardsPhase(hand()));
        while (referee.mustTrade()) {
            referee.trade(List.of(Card.getBestSet(hand(), player, referee.world.countries)));
        }
        guard(() -> bot.placeArmies(referee.toPlace));
        placeLeftovers(Phase.PLACE);
    }

    private Card[] hand() {
        return referee.cards.hand(player).toArray(new Card[0]);
    }

    private void placeLeftovers(Phase phase) {
        if (referee.phase != phase || referee.mover != player) return;
        List<Country> fronts = referee.world.heldBy(player);
        fronts.removeIf(country -> country.getNumberEnemyNeighbors() == 0);
        referee.place(fronts.get(referee.random.nextInt(fronts.size())), referee.toPlace);
    }

    private void afterConquest() {
        if (referee.phase == Phase.OVER) throw new GameOver();
        Conquest conquest = referee.conquest;
        int most = conquest.from().armies - 1;
        guard(() -> {
            int wanted = bot.moveArmiesIn(conquest.from().code, conquest.to().code);
            referee.occupy(Math.max(conquest.fewest(), Math.min(wanted, most)));
        });
        if (referee.phase == Phase.OCCUPY) referee.occupy(most);
        if (referee.phase == Phase.PLACE) tradeAndPlace();
    }

    private void guard(Runnable botCall) {
        try {
            botCall.run();
        } catch (GameOver | IllegalMove ours) {
            throw ours;
        } catch (RuntimeException theirs) {
            crashes++;
        }
    }
}
