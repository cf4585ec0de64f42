/** A small drawing: at most 4 lines of 38 columns, so that it suits a phone too. */
export type Picture = readonly string[];

function picture(art: TemplateStringsArray): Picture {
  return art.raw[0].split("\n").slice(1);
}

export const FORT = picture`
   _A_        |>          _A_
  |_o_|^^^^^^^|^^^^^^^^^^|_o_|
  |   |||||||.----.|||||||   |
..|___||||||||    ||||||||___|..,..`;

export const BUFFALO = picture`
        (_,-"""-.____
        (o ;;;;;     \,
         \_;;;;;___  |'
.,;.,..,;. || ||  || || .;,..,;.`;

export const ANTLERS = picture`
        \|/ \|/
          (oo)_______,
           \/ \      |
.,;.,..,;.,.  ||"""||  ,.;,..,;.`;

export const BEAR = picture`
         o_o.-""""-.      .oOo.
        (o o)       \    oO*Oo*o
         (Y)\  ___  |     o*OoO
..,..^..,.  |_|   |_| ..,.. | ..`;

export const FOWL = picture`
     \v/        \v/
          __            __
        <(o )___/     <(o )___/
.,;|,.|;. (____/ .,|;,. (____/ .;,`;

export const RIDERS = picture`
     _n_          _n_
   ,  O         ,  O
  <^\_|\__,    <^\_|\__,
....|\   |\......|\   |\........`;

export const BANDITS = picture`
      __n__        __n__
      (o o)        (o o)
  .--. \V/ ,==-  .--\V/-.  ,==-
./    \_|_/____./        \/.....`;

export const WOLVES = picture`
   /\_/\        )         /\_/\
  ( o o )      ( )       ( o o )
    \v/       ( ( )        \v/
..,......,... =/=\= ..,......,..`;

export const SNOW = picture`
 *  /  *  /  *  /  *  /  *  /  *
  /  *  .-~~~~~~~~-.  /  *  /  *
 *  /  (  |  |  |   )  *  /  *
~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~`;

export const GRAVE = picture`
        .---.
        | + |        \ | /
        |RIP|       -- O --
..,.;..,|___|.,..;.. / | \ .,..`;

export const CITY = picture`
    /\       +              /\
   /  \  ___/^\  ___  __   /  \
  /_  _\/___\ | /___\/__\ /_  _\
.,..||..|_n_|n|.|_n_||_n|...||..`;
