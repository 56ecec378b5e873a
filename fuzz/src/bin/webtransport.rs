#![no_main]

use ravelin_fuzz::webtransport;

ravelin_fuzz::target!(webtransport::streams, webtransport::seeds());
