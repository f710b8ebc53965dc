"""Everyday English words of praise and of complaint, model-written, for no one trade."""

PRAISE = """
    accommodating accurate adorable adore affordable amazed amazing amazingly appreciate appreciated attentive
    attractive authentic awesome bargain beautiful beautifully best bliss breathable bright brilliant calm capable
    caring charming cheerful classy clean clear clever comfortable comfortably comfy competent considerate consistent
    convenient cool cosy courteous cozy creative crisp cute decent delicious delight delighted delightful dependable
    divine durable easy effective efficient effortless elegant enjoy enjoyable enjoyed excel excellent exceptional
    exciting exquisite extraordinary fabulous fair fantastic fast favorite favourite fine finest flavorful flavourful
    flawless fresh freshest friendly fun gem generous glad good gorgeous gracious great greatest handy happily happy
    healthy heaven heavenly helpful honest hooked hospitable ideal immaculate impeccable impressed impressive
    incredible inexpensive innovative intuitive inviting knowledgeable liked lively love loved lovely loves loving
    luxurious magical magnificent marvellous marvelous memorable neat nice nicely nicest outstanding painless peaceful
    perfect perfection perfectly phenomenal pleasant pleasantly pleased pleasing pleasure polite professional prompt
    promptly punctual quick reasonable reasonably recommend recommended refreshing relaxed relaxing reliable remarkable
    responsive romantic roomy satisfied satisfying scrumptious seamless sensational sleek smooth solid spacious
    spectacular speedy splendid spotless stellar straightforward stunning sturdy stylish sublime superb superior
    supportive tasty tender terrific thank thanks thorough thoughtful thrilled tidy timely unbeatable unique useful
    versatile vibrant welcoming winner wonderful wonderfully worth worthwhile wow yummy
""".split()  # noqa: SIM905

COMPLAINTS = """
    abysmal ache angry annoyed annoying appalling arrogant ashamed atrocious avoid awful awkward bad badly beware bland
    blister blisters boring bother broke broken bug buggy bulky burnt careless chaotic chewy clueless clumsy clunky
    complain complained complaint complaints condescending confused confusing costly crack cracked cramped crap crappy
    crash crashed crashes crowded damaged defect defective delay delayed delays difficult dingy dirty disappoint
    disappointed disappointing disappointment disappoints disaster disgusting dishonest dislike dismal dismissive
    disorganised disorganized dissatisfied downhill downside dreadful dull error errors expensive fail failed fails
    failure fake faulty filthy flavorless flawed flimsy forgettable forgot freezes frustrated frustrating garbage glitch
    greasy gross hassle hate hated horrendous horrible horribly horrid hurt hurts ignored impolite impossible
    inaccurate inadequate inattentive incompetent inconsistent inconvenient incorrect indifferent inedible inferior
    insulting irritating issue issues itchy joke junk lack lacked lacking lackluster lacks lame late lazy leak leaked
    leaks loud lousy lukewarm mediocre meh mess messy miserable misleading missing mistake mushy nasty neglected
    nightmare noisy obnoxious outdated outrageous overcharged overcooked overpriced overrated pain painful pathetic
    poor poorly pretentious pricey pricy problem problems pushy refund refused regret returning ridiculous ripoff ripped
    rotten rubbery rubbish rude rudely ruined rushed sad sadly scam shabby shame shoddy sick sloppy slow sluggish
    smelly snobby soggy sorry stained stale stiff stuck stupid subpar suck sucked sucks tacky tasteless terrible
    terribly tore torn trouble ugly unacceptable unappealing unbearable uncomfortable undercooked underwhelming
    unfortunately unfriendly unhappy unhelpful unimpressed uninspired unpleasant unprofessional unreliable unresponsive
    unstable unusable upset useless waited waste wasted watery weak weird worse worst worthless wrong yuck
""".split()  # noqa: SIM905
