#![no_main]

use ravelin_fuzz::saves;

ravelin_fuzz::target!(saves::open, saves::seeds());
