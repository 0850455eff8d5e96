package com.sillysoft.lux;

import com.sillysoft.lux.agent.LuxAgent;
import java.lang.reflect.Field;
import java.util.Random;

/** Loads the bots by name. They take no seed, so their generators are replaced by reflection. */
final class LuxBots {
    private LuxBots() {}

    static LuxAgent create(String name, Random seeds) throws ReflectiveOperationException {
        Class<?> type = Class.forName(LuxAgent.class.getPackageName() + "." + name);
        LuxAgent bot = (LuxAgent) type.getConstructor().newInstance();
        seed(bot, seeds);
        return bot;
    }

    private static void seed(LuxAgent bot, Random seeds) throws IllegalAccessException {
        boolean drewInConstructor = bot.name().equals("EvilPixie");
        for (Class<?> type = bot.getClass(); type != Object.class; type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
                field.setAccessible(true);
                if (field.getType() == Random.class) {
                    field.set(bot, new Random(seeds.nextLong()));
                } else if (field.get(bot) instanceof LuxAgent delegate) {
                    seed(delegate, seeds);
                } else if (drewInConstructor && field.getName().equals("borderForce")) {
                    field.setInt(bot, seeds.nextInt(7, 22)); // the range of its own unseeded draw
                }
            }
        }
    }
}
