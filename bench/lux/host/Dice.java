package com.sillysoft.lux;

import java.util.Arrays;
import java.util.Random;

final class Dice {
    private Dice() {}

    /** Rolls the most dice once, removes the losses, and returns how many the attacker rolled. */
    static int roll(Country from, Country to, Random random) {
        int[] attack = sorted(Math.min(3, from.armies - 1), random);
        int[] defense = sorted(Math.min(2, to.armies), random);
        for (int rank = 1; rank <= Math.min(attack.length, defense.length); rank++) {
            if (attack[attack.length - rank] > defense[defense.length - rank]) to.armies--;
            else from.armies--;
        }
        return attack.length;
    }

    private static int[] sorted(int count, Random random) {
        int[] dice = new int[count];
        for (int i = 0; i < count; i++) dice[i] = random.nextInt(6);
        Arrays.sort(dice);
        return dice;
    }
}
