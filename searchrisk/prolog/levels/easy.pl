% Chooses at random.

:- use_module(library(risk_tactics)).

place_army(Player, Territory) :-
    any(Territory, border(Player, Territory)).

% It stops on a whim, except in a long game.
attack(Player, From, To) :-
    ( restless -> true ; maybe(0.7) ),
    any(From-To, ( front(Player, From, To), attack_chance(From, To, _) )).

move(Player, From, To) :-
    any(From-To, ( inland(Player, From), \+ army(From, 1), neighbor(From, To) )).

any(Choice, Goal) :-
    findall(Choice, Goal, Choices),
    random_member(Choice, Choices).
