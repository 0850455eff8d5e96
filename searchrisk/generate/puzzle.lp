% Proposes a position in which red needs a few more territories, and the easy way is likely wrong.
%
% border(A,B)      A can attack B
% wish(T,R,Rank)   the seed would like T to be red (R = 1) or blue (R = 0); high ranks count first
% start(T)         T may hold red's stack
% holds(N)         red holds N territories
% conquests(N)     and its road is N conquests long
% helpers(N)       red has N helpers
% decoys(N)        and N decoys
% member(T,C)      T is in continent C; given only if a continent is to be broken

territory(T) :- wish(T,_,_).

{ red(T) : territory(T) } = N :- holds(N).
{ stack(T) : start(T) } = 1.
:- stack(T), not red(T).

% Red has a real choice.
target(B) :- stack(A), border(A,B), not red(B).
:- not 2 { target(B) } 5.

% The blue territories that red could reach in time. With too few the way is forced; with too many
% the proof is slow and a person cannot see it all.
within(B,1) :- target(B).
within(B,K+1) :- within(A,K), border(A,B), not red(B), conquests(N), K < N.
in_play(T) :- within(T,_).
:- conquests(N), not N+1 { in_play(T) } N+6.

% A road to the goal starts at a guarded gate, and then runs through thinly held land.
{ road(T,1) : target(T) } = 1.
{ road(B,K+1) : border(A,B), not red(B), not target(B) } = 1 :- road(A,K), conquests(N), K < N.
:- road(T,K), road(T,L), K < L.
gate(T) :- road(T,1).
thin(T) :- road(T,K), K > 1.

% A lure has better odds than the gate, but does not lead on to the road. All else is a wall.
{ lure(T) : target(T), not gate(T) } = 1.
:- lure(A), border(A,B), thin(B).
wall(T) :- in_play(T), not road(T,_), not lure(T).

% A second stack faces the gate too. An attack of its own elsewhere would cost nothing to try first.
{ helper(A) : border(A,B), gate(B), red(A), not stack(A) } = N :- helpers(N).
:- helper(A), border(A,B), not red(B), not target(B).

% A decoy is a stack by the road, which looks like the place for new armies.
{ decoy(A) : border(A,B), road(B,_), red(A), not stack(A) } = N :- decoys(N).

% Only the road's last step enters the continent to break. It is blue's, and has a front door too.
prize(C) :- road(T,N), conquests(N), member(T,C).
inside(T) :- prize(C), member(T,C).
:- inside(T), red(T).
:- inside(T), lure(T).
:- inside(T), road(T,K), conquests(N), K < N.
door(T) :- inside(T), target(T).
:- prize(_), not door(_).

#heuristic stack(T) : start(T), wish(T,_,Rank). [9000+Rank, true]
#heuristic red(T) : wish(T,1,Rank). [7500+Rank, true]
#heuristic red(T) : wish(T,0,Rank). [7500+Rank, false]
#heuristic road(T,K) : wish(T,_,Rank), conquests(N), K = 1..N. [1+1024*K+Rank, true]
#heuristic lure(T) : wish(T,_,Rank). [1+Rank, true]
#heuristic helper(T) : wish(T,_,Rank). [1+Rank, true]
#heuristic decoy(T) : wish(T,_,Rank). [1+Rank, true]

#show red/1.
#show stack/1.
#show helper/1.
#show decoy/1.
#show door/1.
#show road/2.
#show gate/1.
#show thin/1.
#show lure/1.
#show wall/1.
#show inside/1.
