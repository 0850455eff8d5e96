% Proposes a position in which red needs a few more territories, and the easy way is likely wrong.
%
% border(A,B)      A can attack B
% wish(T,R,Rank)   the seed would like T to be red (R = 1) or blue (R = 0); high ranks count first
% start(T)         T may hold red's stack
% holds(N)         red holds N territories
% conquests(N)     and needs N more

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

#heuristic stack(T) : start(T), wish(T,_,Rank). [9000+Rank, true]
#heuristic red(T) : wish(T,1,Rank). [7500+Rank, true]
#heuristic red(T) : wish(T,0,Rank). [7500+Rank, false]
#heuristic road(T,K) : wish(T,_,Rank), conquests(N), K = 1..N. [1+1024*K+Rank, true]
#heuristic lure(T) : wish(T,_,Rank). [1+Rank, true]

#show red/1.
#show stack/1.
#show gate/1.
#show wall/1.
